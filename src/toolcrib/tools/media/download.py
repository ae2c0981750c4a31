"""Downloading with yt-dlp, whose every connection passes the network guard."""

from __future__ import annotations

import re
import sys
import threading
import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.extras import needs_extra
from toolcrib.guard.commands.command import Command, Completed
from toolcrib.text.wording import listed
from toolcrib.tools.media.places import with_size
from toolcrib.tools.media.programs import LONGEST_SECONDS, complaint, require_program
from toolcrib.tools.shell.report import PATIENCE_SECONDS, report

if TYPE_CHECKING:
    from toolcrib.guard.commands.job import Job
    from toolcrib.guard.proxy import Proxy

Format = Literal["best", "mp4", "mkv", "webm", "audio", "mp3", "m4a", "flac", "wav", "opus"]
Extra = Literal[
    "thumbnail",
    "description",
    "info-json",
    "comments",
    "auto-subs",
    "embed-metadata",
    "embed-thumbnail",
    "embed-subs",
]

_CLOCK_SLACK = 2
"""Seconds. FAT keeps times no finer."""
_USUAL_NAME = "%(title).120B [%(id).30B].%(ext)s"
# Other protocols are left to programs that don't use a proxy.
_OVER_HTTP = "[protocol~='^(https?|m3u8|m3u8_native|http_dash_segments)$']"
_FIXED_OPTIONS = (
    *("--ignore-config", "--no-cache-dir", "--no-overwrites", "--no-mtime", "--no-warnings"),
    *("--downloader", "native", "--match-filters", "!is_live", "--retries", "3"),
    *("--progress", "--newline", "--progress-delta", "10", "--encoding", "utf-8"),
    *("--print", "after_move:Saved %(filepath)s"),
)


@tool(
    Effect.RUNS,
    keywords="yt-dlp youtube vimeo save rip video music audio podcast playlist subtitles link",
    examples=[
        (
            "Save the sound of https://example.org/watch/42 as mp3",
            {"url": "https://example.org/watch/42", "format": "mp3"},
        )
    ],
    verbatim=True,
)
def video_download(
    context: Context,
    url: str,
    to: str = ".",
    format: Format = "best",
    *,
    height: Annotated[int, Meta(ge=0)] = 0,
    codec: Literal["any", "h264", "vp9", "av01"] = "any",
    language: str = "",
    subtitles: str = "",
    extras: list[Extra] | None = None,
    playlist: Annotated[int, Meta(ge=1, le=1000)] = 1,
    after: str = "",
    name: str = _USUAL_NAME,
    selector: str = "",
    plain_names: bool = False,
) -> Result:
    """Download the video or sound from a web page.

    The owner is asked first. Work that takes over 25 seconds becomes a job.

    Args:
        url: The page.
        to: The folder.
        format: The kind of file. audio is the sound alone, as the site has it.
        height: Prefer the best picture up to this height, such as 720.
        codec: Prefer this video codec.
        language: Prefer sound in this language, such as de.
        subtitles: Save subtitles in these languages, such as en,fr or all.
        extras: What else to save, or to embed.
        playlist: How many of a playlist's entries to take.
        after: Only what was uploaded on or after this date, as 2026-01-31.
        name: The file's name, as a template of yt-dlp's.
        selector: A format selector of yt-dlp's, in place of the preferences above.
        plain_names: Keep names to ASCII, without spaces.
    """
    folder = context.changes.target(to)
    if folder.path.is_file():
        raise ToolError(f"{folder.name} is a file. `to` is the folder to save in.")
    if not re.fullmatch(r"[^/\\:$~.][^/\\:$]*\.%\(ext\)s", name):
        raise ToolError("name is a file name without folders, and ends in .%(ext)s.")
    if selector.count("(") != selector.count(")") or re.match(r"[^(]*\)", selector):
        raise ToolError("The brackets in selector don't match.")
    if not re.fullmatch(r"[A-Za-z0-9-]*", language):
        raise ToolError("language is a code, such as de or pt-BR.")
    is_sound = format not in ("best", "mp4", "mkv", "webm")
    usual = "ba/b" if is_sound else "bv*+ba/b" if context.commands.find("ffmpeg") else "b"
    if language:  # Sorting by lang follows the site's own preference, and takes no code.
        spoken = [f"{each}[language^={language}]" for each in usual.split("/")]
        usual = "/".join([*spoken, usual])
    options = [*_FIXED_OPTIONS, f"--format=({selector or usual}){_OVER_HTTP}"]
    if format != "best":
        require_program(context, "ffmpeg")
        sound = ["--extract-audio", f"--audio-format={format.replace('audio', 'best')}"]
        options += sound if is_sound else [f"--remux-video={format}"]
    if ffmpeg := context.commands.find("ffmpeg"):
        options.append(f"--ffmpeg-location={ffmpeg}")
    preferred = {"res": height, "vcodec": codec.replace("any", "")}
    options += [
        f"--format-sort={key}:{value}" for key, value in reversed(preferred.items()) if value
    ]
    options += ["--write-subs", f"--sub-langs={subtitles}"] * bool(subtitles)
    options += [f"--{'write-' * ('embed' not in extra)}{extra}" for extra in extras or []]
    options += [f"--dateafter={after.replace('-', '')}"] * bool(after)
    options += ["--restrict-filenames"] * plain_names
    options += ["--no-playlist"] * (playlist == 1) + [f"--playlist-items=:{playlist}"]
    options += [f"--max-filesize={context.settings.download_megabytes * 1_000_000}"]
    options += [f"--paths=home:{folder.path}", f"--output={name}"]
    # It starts with http by now. It goes first, where the owner sees it when asked.
    url = context.web.admit(url)
    return _download(context, [*_yt_dlp(context), url, *options], url)


def _yt_dlp(context: Context) -> list[str]:
    """The owner's own; or the extra, as a system's copy is often too old for the sites."""
    is_named = any(entry.startswith("yt-dlp=") for entry in context.settings.programs)
    if is_named or (not find_spec("yt_dlp") and context.commands.find("yt-dlp")):
        return ["yt-dlp"]
    with needs_extra("video"):
        if not find_spec("yt_dlp"):
            raise ModuleNotFoundError(name="yt_dlp")
    # Without -P, a yt_dlp.py in the workspace would be run in its place.
    return [sys.executable, "-P", "-m", "yt_dlp"]


def _download(context: Context, words: list[str], url: str) -> Result:
    proxy, started = context.web.proxy(url), time.time()
    # On the command line its password would be shown, and no two approvals would match.
    variables = {f"{scheme}_proxy": proxy.url for scheme in ("http", "https", "ftp", "all")}
    variables["no_proxy"] = ""
    variables |= {name.upper(): value for name, value in variables.items()}
    command = Command(
        tuple(words),
        context.commands.folder("."),
        LONGEST_SECONDS,
        environment={**variables, "YTDLP_NO_PLUGINS": "1"},
        access="network",
    )
    try:
        job = context.commands.start(command, None if context.to_the_end else PATIENCE_SECONDS)
    except BaseException:
        proxy.close()
        raise
    threading.Thread(target=_close_after, args=(job, proxy), daemon=True).start()
    if not job.has_ended:
        return report(context, job)
    return _summary(context, context.commands.collect(job), proxy, started)


def _close_after(job: Job, proxy: Proxy) -> None:
    job.wait(None)
    proxy.close()


def _summary(context: Context, done: Completed, proxy: Proxy, started: float) -> Result:
    paths = re.findall(r"^Saved (.+?)\r?$", done.stdout, re.MULTILINE)
    files = [file for path in paths if (file := context.files.entry(Path(path))).is_regular]
    if not files:
        proxy.raise_refusal()
    names = [file.name for file in files]
    lines = [
        f"Saved {with_size(file)}."
        if file.path.stat().st_mtime > started - _CLOCK_SLACK
        else f"Not fetched: {file.name} exists. If that is another video, give `name` or `to`."
        for file in files
    ]
    if others := [name for name in done.changed.created if name not in names and name[-1] != "/"]:
        lines.append(f"Created {listed(others)}.")
    if not done.ok:
        lines.append(f"yt-dlp failed: {complaint(Completed(1, '', done.stderr, done.timed_out))}")
    elif not files:
        lines.append(
            "Nothing was saved: the video is live, too early for `after`, or over the setting "
            f"download_megabytes ({context.settings.download_megabytes:,})."
        )
    return Result("\n".join([*lines, *done.notes]), {"files": names}, done.ok and bool(files))
