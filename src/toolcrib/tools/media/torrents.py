"""Listing, adding and controlling qBittorrent's torrents."""

import hashlib
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size, counted, listed
from toolcrib.tools.media.clock import clock
from toolcrib.tools.media.places import source_file
from toolcrib.tools.media.qbittorrent import Conflict, Qbittorrent, UnknownToIt, short_hash

Action = Literal["pause", "resume", "remove", "recheck", "reannounce", "set"]
State = Literal["all", "downloading", "seeding", "completed", "paused", "active", "errored"]
Rate = Annotated[int, Meta(ge=0)]

_LARGEST_TORRENT_FILE = 20_000_000
_NEVER = 8_640_000
# The rest includes addresses with a private tracker's key in them.
_FIELDS = ("hash", "name", "state", "progress", "size", "category", "tags", "save_path", "ratio")
_TRACKER_STATES = ("disabled", "not contacted", "working", "updating", "not working")
_NEWER_NAMES = {"pause": "stop", "resume": "start"}


@tool(
    Effect.FETCHES,
    keywords="qbittorrent bittorrent downloads seeding progress status speed",
    examples=[("How are my torrents doing?", {})],
    verbatim=True,
)
def torrent_list(
    context: Context,
    state: State = "all",
    *,
    category: str = "",
    sort: str = "name",
    reverse: bool = False,
    offset: Rate = 0,
    limit: Annotated[int, Meta(ge=1)] = 200,
) -> Result:
    """List the torrents in qBittorrent, with their progress and its overall speed.

    Args:
        state: Only those in this state.
        category: Only those in this category.
        sort: The field to sort by, such as added_on, size or progress.
        reverse: Largest or latest first.
        offset: How many to pass over.
        limit: The most to show.
    """
    client = Qbittorrent(context)
    version, transfer = client.get("app/version"), client.get("transfer/info")
    query = {"sort": sort, "reverse": str(reverse).lower()}
    query |= {"category": category} if category else {}
    # Version 5 renamed this filter, and takes one that it doesn't know for "all".
    torrents = client.get("torrents/info", filter="all" if state == "paused" else state, **query)
    if state == "paused":
        torrents = [each for each in torrents if each["state"].startswith(("paused", "stopped"))]
    shown = torrents[offset : offset + limit]
    down, up = (byte_size(transfer[f"{way}_info_speed"]) for way in ("dl", "up"))
    heading = f"qBittorrent {version}, {transfer['connection_status']}, {down}/s down, {up}/s up. "
    heading += counted(len(torrents), "torrent")
    heading += f", of which {len(shown)} are shown" * (len(shown) < len(torrents))
    data = {"version": version, "torrents": [_fields(each) for each in shown]}
    return Result("\n".join([f"{heading}.", *map(_line, shown)]), data)


@tool(
    Effect.FETCHES,
    keywords="qbittorrent bittorrent details properties files trackers peers",
    examples=[("Which files are in the debian torrent?", {"torrent": "debian"})],
)
def torrent_info(context: Context, torrent: str) -> Result:
    """Show one torrent's properties, trackers and files.

    Args:
        torrent: Its name, a part of that, or its hash.
    """
    client = Qbittorrent(context)
    found, *others = client.torrents(torrent)
    if others:
        raise ToolError("Name one torrent.")
    known, trackers, files = (
        client.get(f"torrents/{part}", hash=found["hash"])
        for part in ("properties", "trackers", "files")
    )
    lines = [_line(found), f"In {known['save_path']}, ratio {known['share_ratio']:.2f}"]
    lines[1] += f", {counted(known['seeds'], 'seed')}, {counted(known['peers'], 'peer')}"
    limits = {"download": known["dl_limit"], "upload": known["up_limit"]}
    lines += [f"{way} limit {rate // 1024} KiB/s" for way, rate in limits.items() if rate > 0]
    for tracker in (each for each in trackers if "://" in each["url"]):
        state = _TRACKER_STATES[min(tracker["status"], 4)]
        lines.append(
            f"tracker {urlsplit(tracker['url']).hostname}: {state} {tracker['msg']}".strip()
        )
    lines += [f"{f['name']} ({byte_size(f['size'])}, {_percent(f['progress'])})" for f in files]
    return Result("\n".join(lines), {**_fields(found), "files": files})


@tool(
    Effect.ACTS,
    keywords="qbittorrent bittorrent magnet link start download",
    examples=[("Add debian.torrent to qBittorrent", {"source": "debian.torrent"})],
    verbatim=True,
)
def torrent_add(
    context: Context,
    source: str,
    *,
    save_path: str = "",
    category: str = "",
    tags: str = "",
    paused: bool = False,
    sequential: bool = False,
    ends_first: bool = False,
) -> Result:
    """Add a torrent to qBittorrent.

    Args:
        source: A magnet link, or a .torrent file or its URL.
        save_path: The folder, on qBittorrent's machine.
        category: Its category.
        tags: Its tags, with commas between.
        paused: Don't start it.
        sequential: Fetch its pieces in order.
        ends_first: Fetch the first and last pieces first, for a preview.
    """
    client, source = Qbittorrent(context), source.strip()
    texts = {"savepath": save_path, "category": category, "tags": tags}
    flags = {"paused": paused, "stopped": paused, "sequentialDownload": sequential}
    flags["firstLastPiecePrio"] = ends_first
    form = {name: value for name, value in {**texts, **flags}.items() if value}
    if save_path:  # Where automatic management is the default, it would overrule the folder.
        form["autoTMM"] = False
    is_magnet = source.lower().startswith("magnet:?")
    if is_magnet and len(source.splitlines()) > 1:
        raise ToolError("Give one magnet link at a time.")
    content = b"" if is_magnet else _torrent_file(context, source)
    details = [f"{name}: {value}" for name, value in form.items()]
    details += [f"SHA-256 {hashlib.sha256(content).hexdigest()}"] * bool(content)
    summary = f"Have qBittorrent download and share {source}" + f" in {save_path}" * bool(save_path)
    context.require_outside("qbittorrent add", summary, "\n".join(details))
    try:
        reply = client.post("torrents/add", form | ({"urls": source} if is_magnet else {}), content)
    except Conflict:  # From version 5.2 on.
        reply = "Fails."
    if reply == "Fails.":
        raise ToolError("qBittorrent did not add it: it is there already, or it is not valid.")
    return Result(f"Added it to qBittorrent{', paused' * paused}. torrent_list shows its progress.")


@tool(
    Effect.ACTS,
    keywords="qbittorrent bittorrent stop start delete verify limit speed category tag move",
    examples=[("Pause all my torrents", {"action": "pause", "torrent": "all"})],
    verbatim=True,
)
def torrent_control(
    context: Context,
    action: Action,
    torrent: str,
    *,
    delete_files: bool = False,
    download_limit: Rate | None = None,
    upload_limit: Rate | None = None,
    category: str | None = None,
    tags: str | None = None,
    save_path: str | None = None,
) -> Result:
    """Pause, resume, remove or recheck torrents, or set their options.

    Args:
        action: What to do.
        torrent: A name or a part of it; hashes with commas between; or all.
        delete_files: With remove, also delete what was downloaded.
        download_limit: With set, in KiB a second. 0 is no limit.
        upload_limit: With set, in KiB a second. 0 is no limit.
        category: With set, a category that qBittorrent has.
        tags: With set, tags to add.
        save_path: With set, the folder to move the files to.
    """
    client = Qbittorrent(context)
    chosen = client.torrents(torrent)
    calls: dict[str, dict[str, Any]] = {action: {}}
    what: str = action
    if action == "remove":
        calls = {"delete": {"deleteFiles": delete_files}}
        what = "remove, and delete the files of," if delete_files else action
    elif action == "set":
        options = {
            "setDownloadLimit": ("limit", download_limit and download_limit * 1024),
            "setUploadLimit": ("limit", upload_limit and upload_limit * 1024),
            "setCategory": ("category", category),
            "addTags": ("tags", tags),
            "setLocation": ("location", save_path),
        }
        calls = {name: {key: value} for name, (key, value) in options.items() if value is not None}
        if not calls:
            raise ToolError("set takes download_limit, upload_limit, category, tags or save_path.")
    names = [each["name"] for each in chosen]
    details = [*(f"{name} {form}" for name, form in calls.items() if form), *names]
    scope = f"qbittorrent {what}{' location' * ('setLocation' in calls)}"
    context.require_outside(scope, f"In qBittorrent, {what} {listed(names)}", "\n".join(details))
    hashes = {"hashes": "|".join(each["hash"] for each in chosen)}
    for method, form in calls.items():
        try:
            client.post(f"torrents/{method}", hashes | form)
        except UnknownToIt:
            client.post(f"torrents/{_NEWER_NAMES.get(method, method)}", hashes | form)
    return Result(f"Done: {what} {listed(names)}.", {"torrents": names})


def _torrent_file(context: Context, source: str) -> bytes:
    """A URL is fetched here, since qBittorrent would fetch it past the network guard."""
    if source.lower().startswith(("http://", "https://")):
        content = context.web.get(source).body
    else:
        with context.files.open(source_file(context, source)) as stream:
            content = stream.read(_LARGEST_TORRENT_FILE + 1)
    if not content.startswith(b"d") or b"4:infod" not in content:
        raise ToolError(f"{source[:200]} is not a .torrent file.")
    if len(content) > _LARGEST_TORRENT_FILE:
        raise ToolError(f"A .torrent file is at most {byte_size(_LARGEST_TORRENT_FILE)}.")
    return content


def _fields(torrent: dict[str, Any]) -> dict[str, Any]:
    return {name: torrent.get(name) for name in _FIELDS}


def _percent(share: float) -> str:
    return f"{int(share * 100)}%"


def _line(torrent: dict[str, Any]) -> str:
    facts = [torrent["state"], f"{_percent(torrent['progress'])} of {byte_size(torrent['size'])}"]
    facts += [f"{byte_size(torrent['dlspeed'])}/s"] * bool(torrent["dlspeed"])
    facts += [f"{clock(torrent['eta'])} left"] * (0 < torrent["eta"] < _NEVER)
    facts += filter(None, (torrent["category"], torrent["tags"]))
    return f"{short_hash(torrent)} {torrent['name']}: {', '.join(facts)}"
