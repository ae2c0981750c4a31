"""Transcoding, trimming and extracting with ffmpeg."""

from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import listed
from toolcrib.tools.media.clock import clock, seconds_in
from toolcrib.tools.media.places import output_file, require_vacant
from toolcrib.tools.media.probe import Recording, probe
from toolcrib.tools.media.programs import require_program, split_options
from toolcrib.tools.media.tasks import Task, run_tasks

Pixels = Annotated[int, Meta(ge=0, le=16_384)]

_ENDINGS = {
    "video": "mp4 mkv webm mov m4v avi ts mpg ogv flv wmv gif",
    "audio": "mp3 m4a aac wav flac ogg opus mka aiff wma ac3",
    "picture": "png jpg jpeg bmp tif tiff webp",
    "subtitle": "srt vtt ass",
}
_KINDS = {f".{ending}": kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
_APPLE = (".mp4", ".mov", ".m4v")
_WRITTEN_SUBTITLES = ("subrip", "ass", "ssa", "webvtt", "mov_text", "text")
_SUBTITLE_CODECS = {".mkv": "ass", ".webm": "webvtt", **dict.fromkeys(_APPLE, "mov_text")}
_QUIET_WITH_PROGRESS = ("-nostdin", "-v", "error", "-stats", "-stats_period", "10")


@tool(
    Effect.RUNS,
    keywords="ffmpeg video audio transcode encode compress trim cut clip extract soundtrack frame "
    "thumbnail subtitles gif mp3 mp4 wav",
    examples=[
        ("Turn talk.mp4 into an mp3", {"path": "talk.mp4", "to": "talk.mp3"}),
        (
            "Cut 1:00 to 1:30 of trip.mov into best.mp4",
            {"path": "trip.mov", "to": "best.mp4", "start": "1:00", "end": "1:30"},
        ),
    ],
    verbatim=True,
)
def media_convert(
    context: Context,
    path: str,
    to: str,
    start: str = "",
    end: str = "",
    *,
    width: Pixels = 0,
    height: Pixels = 0,
    stream: int | None = None,
    copy: bool = False,
    options: str = "",
    overwrite: bool = False,
    selected: list[str] | None = None,
) -> Result:
    """Convert or trim a video or sound file, or take its sound, subtitles or a frame.

    The ending of `to` decides what is made. Work that takes over 25 seconds becomes a job.

    Args:
        path: The file.
        to: The new file, or only its format, such as mp3. * stands for the old file's name.
        start: Where to begin, as 90, 1:30 or 1m30s. For a picture, the frame's time.
        end: Where to stop.
        width: Fit the picture within this many pixels.
        height: Fit the picture within this many pixels.
        stream: Take only this stream, numbered as media_probe shows.
        copy: Don't encode again. That is quick and lossless, but cuts only at key frames.
        options: More of ffmpeg's output options, such as -crf 28.
        overwrite: Replace `to` if it exists.
    """
    require_program(context, "ffmpeg")
    if copy and (width or height):
        raise ToolError("A picture can't be resized with copy. Leave one of them out.")

    def plan(source: Entry) -> Task:
        target = output_file(context, source, to)
        if (ending := target.path.suffix.lower()) not in _KINDS:
            raise ToolError(f"`to` must end in one of {', '.join(_KINDS)}.")
        if target.path == source.path:
            raise ToolError(f"{source.name} can't be converted in place. Give `to` another name.")
        require_vacant(target, overwrite)
        recording = probe(context, source)
        first, seconds = _span(recording, start, end)
        choice, note = _streams(recording, ending, stream)
        words = ["ffmpeg", *["-ss", f"{first:.3f}"] * bool(first)]
        words += ["-f", recording.demuxer, "-i", str(source.path), *_QUIET_WITH_PROGRESS]
        words += ["-t", f"{seconds:.3f}"] * bool(end)
        words += ["-c", "copy"] if copy else _picture(recording, ending, width, height)
        words += [*choice, *split_options(options), "-y", str(target.path)]
        goal = f"Writing {target.name}" + f", until time={clock(seconds)}" * bool(seconds)
        return Task(words, [target], note, f"{goal}.")

    return run_tasks(context, selected or [path], plan)


def _span(recording: Recording, start: str, end: str) -> tuple[float, float]:
    """Where it starts, and its length."""
    first = seconds_in(start) if start else 0
    if recording.seconds and first >= recording.seconds:
        raise ToolError(f"start is past the end: the file is {clock(recording.seconds)} long.")
    if not end:
        return first, max(recording.seconds - first, 0)
    if (last := seconds_in(end)) <= first:
        raise ToolError("end must come after start. Both count from the file's beginning.")
    return first, min(last, recording.seconds or last) - first


def _streams(recording: Recording, ending: str, only: int | None) -> tuple[list[str], str]:
    """The options that choose them, and a sentence on what the new file can't hold."""
    kind = _KINDS[ending]
    found = recording.streams("video" if kind == "picture" else kind)
    if kind == "picture":
        found += recording.streams("cover")
    elif kind == "video" and ending != ".gif":
        found += recording.streams("audio")
    if only is not None:
        found = [stream for stream in found if stream["index"] == only]
    if not found:
        which = "stream" if only is None else f"stream {only}"
        raise ToolError(f"It has no {which} that suits a {ending} file. media_probe lists them.")
    if kind == "video" and ending != ".gif":
        choice, note = _subtitles(recording, ending) if only is None else ([], "")
        return [*(word for each in found for word in ("-map", f"0:{each['index']}")), *choice], note
    choice = ["-map", f"0:{found[0]['index']}"]
    if kind == "picture":
        choice += ["-frames:v", "1", "-update", "1"]
    elif ending in (".mp3", ".flac", ".m4a") and (covers := recording.streams("cover")):
        choice += ["-map", f"0:{covers[0]['index']}", "-c:v", "copy"]
    if kind == "audio" and recording.demuxer == "ogg":
        choice += ["-map_metadata", "0:s:0"]
    note = f" That is stream {found[0]['index']}; stream=N takes another." * (len(found) > 1)
    return choice, note


def _subtitles(recording: Recording, ending: str) -> tuple[list[str], str]:
    """Left to itself, ffmpeg would keep at most one, and say nothing."""
    choice: list[str] = []
    left_out, kept = [], 0
    for stream in recording.streams("subtitle"):
        codec = stream.get("codec_name")
        is_copied = ending == ".mkv" and codec != "mov_text"
        if is_copied or (codec in _WRITTEN_SUBTITLES and ending in _SUBTITLE_CODECS):
            new_codec = "copy" if is_copied else _SUBTITLE_CODECS[ending]
            choice += ["-map", f"0:{stream['index']}", f"-c:s:{kept}", new_codec]
            kept += 1
        else:
            left_out.append(stream["index"])
    choice += ["-map", "0:t?"] * (ending == ".mkv")
    return choice, f" {ending} can't hold the subtitles in stream {listed(left_out)}." * bool(
        left_out
    )


def _picture(recording: Recording, ending: str, width: int, height: int) -> list[str]:
    video = recording.streams("video")
    if not video or _KINDS[ending] not in ("video", "picture"):
        return []
    filters = []
    if width and height:
        filters.append(f"scale={width}:{height}:force_original_aspect_ratio=decrease")
    elif width or height:
        filters.append(f"scale={width or -1}:{height or -1}")
    if _KINDS[ending] == "video" and ending != ".gif":
        # The usual encoders refuse odd sizes, and most players any other layout of colours.
        filters.append("crop=trunc(iw/2)*2:trunc(ih/2)*2")
        if ending in _APPLE and not video[0].get("pix_fmt", "").startswith("yuv420"):
            filters.append("format=yuv420p")
    return ["-vf", ",".join(filters)] * bool(filters)
