"""Matroska files, through MKVToolNix, which never encodes anything again."""

import json
import re
from typing import Any, Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import counted, listed
from toolcrib.tools.media.clock import clock
from toolcrib.tools.media.places import require_vacant, source_file, with_size
from toolcrib.tools.media.programs import inspect, split_options
from toolcrib.tools.media.tasks import Task, run_tasks

Part = Literal["tracks", "attachments", "chapters", "tags", "cuesheet", "timestamps"]

_ENDINGS = {
    "V_MPEG4/ISO/AVC": "h264",
    "V_MPEGH/ISO/HEVC": "h265",
    "V_VP8": "ivf",
    "V_VP9": "ivf",
    "V_AV1": "ivf",
    "V_MPEG2": "m2v",
    "A_AAC": "aac",
    "A_AC3": "ac3",
    "A_EAC3": "eac3",
    "A_DTS": "dts",
    "A_FLAC": "flac",
    "A_MPEG/L3": "mp3",
    "A_OPUS": "opus",
    "A_VORBIS": "ogg",
    "A_PCM/INT/LIT": "wav",
    "S_TEXT/UTF8": "srt",
    "S_TEXT/ASS": "ass",
    "S_TEXT/SSA": "ssa",
    "S_TEXT/WEBVTT": "vtt",
    "S_HDMV/PGS": "sup",
    "S_VOBSUB": "sub",
}
_WHOLE_FILE_PARTS = {"chapters": "chapters.xml", "tags": "tags.xml", "cuesheet": "cue"}
_FLAGS = {"default_track": "default", "forced_track": "forced"}


@tool(
    Effect.READS,
    keywords="matroska mkv webm tracks subtitles languages attachments chapters mkvtoolnix",
    examples=[("Which subtitle tracks does film.mkv have?", {"path": "film.mkv"})],
)
def mkv_info(context: Context, path: str, *, full: bool = False) -> Result:
    """List an MKV file's tracks, attachments and chapters.

    Args:
        path: The file.
        full: Everything that mkvmerge reports, as JSON.
    """
    file = source_file(context, path)
    facts = _identified(context, file)
    if full:
        return Result(json.dumps(facts, indent=1, ensure_ascii=False), facts)
    whole = facts["container"]["properties"]
    heading = [with_size(file), clock(whole.get("duration", 0) / 1e9)]
    heading += [f"titled {whole.get('title')!r}"] * ("title" in whole)
    heading += [counted(edition["num_entries"], "chapter") for edition in facts["chapters"]]
    lines = [", ".join(heading), *map(_track_line, facts["tracks"])]
    lines += [f"attachment {each['id']}: {each['file_name']}" for each in facts["attachments"]]
    return Result("\n".join(lines), {name: facts[name] for name in ("tracks", "attachments")})


@tool(
    Effect.RUNS,
    keywords="matroska mkv demux pull out subtitles audio track attachments fonts chapters tags",
    examples=[("Pull track 2 out of film.mkv", {"path": "film.mkv", "ids": [2]})],
    verbatim=True,
)
def mkv_extract(
    context: Context,
    path: str,
    part: Part = "tracks",
    ids: list[int] | None = None,
    *,
    to: str = "",
    simple: bool = False,
    overwrite: bool = False,
    selected: list[str] | None = None,
) -> Result:
    """Take tracks, attachments, chapters or tags out of an MKV file, unchanged.

    Args:
        path: The file.
        part: What to take.
        ids: The tracks or attachments, as mkv_info numbers them. By default, all.
        to: A folder, or for one thing a file. By default, beside the MKV file.
        simple: Chapters as plain text, not XML.
        overwrite: Replace files that exist.
    """
    mode: list[str] = ["timestamps_v2" if part == "timestamps" else part]
    mode += ["--simple"] * (simple and part == "chapters")

    def plan(source: Entry) -> Task:
        names = _names(_identified(context, source), source, part, ids or [], simple)
        outputs = {key: _output(context, source, to, name) for key, name in names.items()}
        for file in outputs.values():
            require_vacant(file, overwrite and file.path != source.path)
        places = [f"{key}{file.path}" for key, file in outputs.items()]
        return Task(["mkvextract", source.path, *mode, *places], list(outputs.values()))

    return run_tasks(context, selected or [path], plan)


@tool(
    Effect.RUNS,
    keywords="matroska mkv set change title track name language default forced flag mkvpropedit",
    examples=[
        ("Mark track 1 of film.mkv as French", {"path": "film.mkv", "track": 1, "language": "fr"})
    ],
    verbatim=True,
)
def mkv_edit(
    context: Context,
    path: str,
    title: str = "",
    track: int | None = None,
    language: str = "",
    *,
    default: bool | None = None,
    forced: bool | None = None,
    options: str = "",
    selected: list[str] | None = None,
) -> Result:
    """Set an MKV file's title, or a track's title, language or flags.

    Args:
        path: The file.
        title: The file's title, or with `track` that track's.
        track: The track, as mkv_info numbers it.
        language: The track's language, such as fr or jpn.
        default: Whether players choose the track. The others of its type then lose that.
        forced: Whether the track is always shown.
        options: More of mkvpropedit's options, such as --delete title.
    """
    values = {"language": language or None, "flag-default": default, "flag-forced": forced}
    if track is None and any(value is not None for value in values.values()):
        raise ToolError("language, default and forced belong to a track. mkv_info lists them.")
    values["title" if track is None else "name"] = title or None
    settings = [
        word
        for name, value in values.items()
        if value is not None
        for word in ("--set", f"{name}={int(value) if isinstance(value, bool) else value}")
    ]
    if not settings and not options:
        raise ToolError("Nothing to change. Give a title, or a track and its language or flags.")

    def plan(file: Entry) -> Task:
        context.changes.existing(str(file.path), follow_link=True)
        tracks = _identified(context, file)["tracks"]
        edits = ["--edit", "info", *settings] * bool(settings)
        if track is not None:
            [chosen] = _chosen(tracks, [track], file, "track")
            edits = [*_selecting(chosen), *settings]
            for other in tracks:
                if default and other is not chosen and other["type"] == chosen["type"]:
                    edits += [*_selecting(other), "--set", "flag-default=0"]
        return Task(["mkvpropedit", file.path, *edits, *split_options(options)], [file])

    return run_tasks(context, selected or [path], plan)


def _identified(context: Context, file: Entry) -> dict[str, Any]:
    with context.files.open(file) as stream:
        if stream.read(4) != b"\x1a\x45\xdf\xa3":
            raise ToolError(f"{file.name} is not a Matroska file. media_probe reads other kinds.")
    done = inspect(context, file, ["mkvmerge", "--output-charset", "UTF-8", "-J", file.path])
    facts: dict[str, Any] = json.loads(done.stdout) if done.stdout.startswith("{") else {}
    if "properties" not in facts.get("container", {}):
        raise ToolError(f"{file.name} is damaged. {' '.join(facts.get('errors', []))}".strip())
    return facts


def _track_line(track: dict[str, Any]) -> str:
    known = track["properties"]
    facts = [track["type"], track["codec"]]
    facts += [known.get(name, "und") for name in ("pixel_dimensions", "language", "track_name")]
    facts += [word for flag, word in _FLAGS.items() if known.get(flag)]
    return f"track {track['id']}: {', '.join(fact for fact in facts if fact != 'und')}"


def _selecting(track: dict[str, Any]) -> list[str]:
    """mkvpropedit does not count tracks as mkvmerge does."""
    return ["--edit", f"track:@{track['properties']['number']}"]


def _chosen(
    things: list[dict[str, Any]], ids: list[int], file: Entry, noun: str
) -> list[dict[str, Any]]:
    known = [thing["id"] for thing in things]
    if not things:
        raise ToolError(f"{file.name} has no {noun}s.")
    if unknown := [number for number in ids if number not in known]:
        raise ToolError(f"{file.name} has no {noun} {unknown[0]}. It has {listed(known, 30)}.")
    return [thing for thing in things if not ids or thing["id"] in ids]


def _names(
    facts: dict[str, Any], file: Entry, part: Part, ids: list[int], simple: bool
) -> dict[str, str]:
    """The ends of the new files' names, by what goes before each on the command line."""
    if part in _WHOLE_FILE_PARTS:
        return {"": "chapters.txt" if simple and part == "chapters" else _WHOLE_FILE_PARTS[part]}
    if part == "attachments":
        # Whoever made the file chose these names, folders and all.
        return {
            f"{each['id']}:": f"{each['id']}.{_plain(each['file_name'])}"
            for each in _chosen(facts["attachments"], ids, file, "attachment")
        }
    names = {}
    for track in _chosen(facts["tracks"], ids, file, "track"):
        known = track["properties"]
        ending = (
            "timestamps.txt" if part == "timestamps" else _ENDINGS.get(known["codec_id"], "bin")
        )
        language = f"{_plain(known.get('language', 'und'))}.".removeprefix("und.")
        names[f"{track['id']}:"] = f"{track['id']}.{language}{ending}"
    return names


def _plain(name: str) -> str:
    return re.sub(r"[^\w. -]", "_", re.split(r"[/\\]", name)[-1])[-80:]


def _output(context: Context, source: Entry, to: str, name: str) -> Entry:
    place = context.files.workspace.named(to) if to else source.path.parent
    if place.suffix and not place.is_dir() and not to.endswith("/"):
        return context.changes.target(to.replace("*", source.path.stem))
    return context.changes.target(str(place / f"{source.path.stem}.{name}"))
