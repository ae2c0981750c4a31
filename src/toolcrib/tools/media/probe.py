"""What a sound or video file holds."""

import json
from dataclasses import dataclass
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import counted
from toolcrib.tools.media.clock import clock
from toolcrib.tools.media.places import source_file, with_size
from toolcrib.tools.media.programs import complaint, inspect

# ffmpeg goes by content, so a playlist named clip.mp4 could pull in other files or addresses.
_CONTAINERS = """
    mov matroska avi asf flv mpeg mpegts mpegvideo ogg mxf nut rm dv wtv ivf h264 hevc m4v obu
    yuv4mpegpipe mp3 aac ac3 eac3 dts truehd flac wav w64 aiff caf au amr ape wv tta mpc mpc8 dsf
    gif apng image2 png_pipe jpeg_pipe webp_pipe bmp_pipe tiff_pipe jpegxl_pipe srt ass webvtt sup
"""
ONLY_THIS_FILE = ("-protocol_whitelist", "file", "-format_whitelist", ",".join(_CONTAINERS.split()))
_SHOWN_TAGS = ("title", "artist", "album", "date", "creation_time", "comment")


@dataclass(frozen=True)
class Recording:
    facts: dict[str, Any]
    """As ffprobe gives them."""

    @property
    def seconds(self) -> float:
        """Zero if it is not known."""
        return float(self.facts["format"].get("duration", 0))

    @property
    def demuxer(self) -> str:
        return str(self.facts["format"]["format_name"].partition(",")[0])

    @property
    def tags(self) -> dict[str, str]:
        # Ogg keeps a song's tags with its stream.
        sounds = self.streams("audio") if self.demuxer == "ogg" else []
        return _tags(sounds[0] if sounds else self.facts["format"])

    def streams(self, kind: str) -> list[dict[str, Any]]:
        return [stream for stream in self.facts["streams"] if _kind(stream) == kind]


def probe(context: Context, file: Entry) -> Recording:
    sections = ("-show_format", "-show_streams", "-show_chapters")
    words = ["ffprobe", "-v", "error", *ONLY_THIS_FILE, "-of", "json", *sections, str(file.path)]
    done = inspect(context, file, words)
    if not done.ok:
        cause = complaint(done).rpartition(": ")[2]
        if "not on whitelist" in done.stderr:
            cause = "it is a playlist, or in a format that is not opened"
        raise ToolError(f"{file.name} can't be read as sound or video: {cause}.")
    return Recording(json.loads(done.stdout))


@tool(
    Effect.READS,
    keywords="video audio movie song clip how long duration length codec resolution bitrate "
    "streams ffprobe mp4 mp3",
    examples=[("How long is talk.mp4?", {"path": "talk.mp4"})],
)
def media_probe(context: Context, path: str, *, full: bool = False) -> Result:
    """Tell a video or sound file's length, size and streams.

    Args:
        path: The file.
        full: Everything that ffprobe reports, as JSON.
    """
    file = source_file(context, path)
    recording = probe(context, file)
    container, streams = recording.facts["format"], recording.facts["streams"]
    data = {"path": file.name, "seconds": recording.seconds}
    if full:
        return Result(
            json.dumps(recording.facts, indent=1, ensure_ascii=False), data | recording.facts
        )
    facts = [container.get("format_long_name") or container["format_name"]]
    if recording.seconds:
        facts.append(f"{clock(recording.seconds)} long ({recording.seconds:.1f} seconds)")
    if chapters := recording.facts["chapters"]:
        facts.append(counted(len(chapters), "chapter"))
    described = [_described(stream) for stream in streams]
    tags = recording.tags
    shown = [f"{name}: {tags[name][:200]}" for name in _SHOWN_TAGS if name in tags]
    lines = [f"{with_size(file)}: {', '.join(facts)}", *described, *shown]
    return Result("\n".join(lines), {**data, "streams": described, "tags": tags})


def _kind(stream: dict[str, Any]) -> str:
    is_cover = stream.get("disposition", {}).get("attached_pic")
    return "cover" if is_cover else str(stream.get("codec_type"))


def _tags(owner: dict[str, Any]) -> dict[str, str]:
    return {name.lower(): value for name, value in owner.get("tags", {}).items()}


def _described(stream: dict[str, Any]) -> str:
    facts = [stream.get("codec_name", "unknown")]
    if width := stream.get("width"):
        turn = sum(data.get("rotation", 0) for data in stream.get("side_data_list", []))
        facts.append(f"{stream['height']}x{width}" if turn % 180 else f"{width}x{stream['height']}")
    frames, seconds = map(int, stream.get("avg_frame_rate", "0/0").split("/"))
    if frames and seconds:
        facts.append(f"{round(frames / seconds, 2):g} fps")
    if "sample_rate" in stream:
        facts += [f"{stream['sample_rate']} Hz", counted(stream.get("channels", 0), "channel")]
    if "bit_rate" in stream:
        facts.append(f"{int(stream['bit_rate']) // 1000} kb/s")
    labels = (_tags(stream).get(name, "und") for name in ("language", "title", "filename"))
    facts += [label for label in labels if label != "und"]
    return f"stream {stream['index']}: {_kind(stream)}, {', '.join(facts)}"
