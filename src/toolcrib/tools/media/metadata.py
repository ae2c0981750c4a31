"""The tags in photos, recordings and PDFs."""

import json
import re
from pathlib import Path
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.commands.command import Completed
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import listed
from toolcrib.tools.media.places import source_file
from toolcrib.tools.media.probe import ONLY_THIS_FILE, probe
from toolcrib.tools.media.programs import complaint, inspect

# Its configuration file is Perl, and may be looked for in the current folder.
_EXIFTOOL = ("exiftool", "-config", "")
_TAG = re.compile(r"([A-Za-z][\w-]*:)?[A-Za-z][A-Za-z0-9_]*", re.ASCII)
# ExifTool takes these for orders: to move, link or read files.
_ORDERS = re.compile(
    r"(.*:)?(file.*|directory|hardlink|symlink|testname|geotag|geosync|geotime|csv|json|j)",
    re.IGNORECASE,
)
_NOT_TAGS = ("SourceFile", "ExifToolVersion")
# ExifTool only reads these.
_FOR_FFMPEG = (".mp3", ".flac", ".ogg", ".opus", ".wav", ".aiff", ".wma", ".mkv", ".webm", ".avi")
_FFMPEG_NAMES = {
    "year": "date",
    "albumartist": "album_artist",
    "tracknumber": "track",
    "gps": "location",
}
_COMPASS = {"gpslatitude": "NS", "gpslongitude": "EW"}


@tool(
    Effect.READS,
    keywords="exif tags id3 xmp gps location camera when taken author artist photo song exiftool",
    examples=[("Where was beach.jpg taken?", {"path": "beach.jpg", "about": "gps"})],
)
def metadata_read(context: Context, path: str, about: str = "") -> Result:
    """Read the tags of a photo, song, video or document: date, camera, place, artist.

    Args:
        path: The file.
        about: Only tags with one of these words in their name, if there are any.
    """
    file = source_file(context, path)
    words = [*_EXIFTOOL, "-json", "-coordFormat", "%+.6f", "--System:all", str(file.path)]
    done = inspect(context, file, words)
    [found] = json.loads(done.stdout, parse_float=str) if done.stdout else [{"Error": done.stderr}]
    if "Error" in found:
        raise ToolError(f"The tags of {file.name} can't be read: {found['Error'].strip()}.")
    tags = {name: value for name, value in found.items() if name not in _NOT_TAGS}
    wanted = re.findall(r"\w{3,}", about.lower())
    matching = {name: tags[name] for name in tags if any(word in name.lower() for word in wanted)}
    lines = [f"No tag is named like {about!r}. It has:"] * bool(about and not matching)
    lines += [f"{name}: {value}" for name, value in (matching or tags).items()]
    return Result("\n".join(lines), {"tags": matching or tags})


@tool(
    Effect.CHANGES,
    keywords="set change remove strip exif tags id3 gps title author artist copyright photo song",
    examples=[
        ("Set the title of song.mp3 to Rain", {"path": "song.mp3", "tags": {"Title": "Rain"}}),
        ("Remove the location from me.jpg", {"path": "me.jpg", "tags": {"GPS": ""}}),
    ],
    verbatim=True,
)
def metadata_write(context: Context, path: str, tags: dict[str, Any]) -> Result:
    """Set a photo's, song's, video's or PDF's tags. An empty value removes one; also GPS or all.

    The picture or sound itself is not encoded again.

    Args:
        path: The file.
        tags: Names, as metadata_read shows them, and their values.
    """
    source_file(context, path)
    file = context.changes.existing(path, follow_link=True)
    if not tags:
        raise ToolError('tags is empty. Give names and values, such as {"Title": "Rain"}.')
    if odd := [name for name in tags if not _TAG.fullmatch(name) or _ORDERS.fullmatch(name)]:
        raise ToolError(f"{odd[0][:60]!r} is not a tag that can be set. metadata_read shows some.")
    values = {name: _as_texts(value) for name, value in tags.items()}
    ending = file.path.suffix.lower()
    copy = context.scratch / f"tagged{ending if ending[1:].isalnum() else ''}"
    write = _with_ffmpeg if ending in _FOR_FFMPEG else _with_exiftool
    done = write(context, file, values, copy)
    # ExifTool goes on after a tag that it can't write, with only a warning.
    has_skipped = re.search(r"not defined|Sorry|Can't convert|Invalid date|Not an? ", done.stderr)
    if not done.ok or has_skipped or not copy.exists():
        raise ToolError(f"{file.name} was left as it is. {complaint(done)}")
    context.changes.place(file, copy)
    kept, removed = ([name for name in values if any(values[name]) is has] for has in (True, False))
    parts = [f"set {listed(kept)}"] * bool(kept) + [f"removed {listed(removed)}"] * bool(removed)
    remnant = " A PDF keeps its old values inside, where they can be recovered." * (
        ending == ".pdf"
    )
    return Result(f"In {file.name}, {' and '.join(parts)}.{remnant}", {"path": file.name})


def _as_texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if item is not None] or [""]


def _with_exiftool(
    context: Context, file: Entry, values: dict[str, list[str]], copy: Path
) -> Completed:
    words = [*_EXIFTOOL, "-escapeHTML", "-charset", "iptc=UTF8"]
    for name, texts in sorted(values.items(), key=lambda pair: pair[0].lower() != "all"):
        key = name.lower().rpartition(":")[2]
        if name.lower() == "all" and not any(texts):
            # Without these the picture would lie on its side, and its colours shift.
            words += ["-all=", "-tagsFromFile", "@", "-ColorSpaceTags", "-Orientation"]
        elif name.lower() in ("gps", "location") and not any(texts):
            words += ["-gps:all=", "-gps*=", "-LocationInformation=", "-Location="]
        elif key == "all" and any(texts):
            raise ToolError("all can only be removed, with an empty value.")
        else:
            words += [f"-{name}={_escaped(text)}" for text in texts]
        if key in _COMPASS and texts[0] and f"{key}ref" not in map(str.lower, values):
            # EXIF keeps the sign in a tag of its own.
            is_negative = texts[0].startswith("-") or texts[0].upper().endswith(_COMPASS[key][1])
            words.append(f"-{key}ref={_COMPASS[key][is_negative]}")
    return inspect(context, file, [*words, "-o", copy, file.path], [context.scratch])


def _escaped(text: str) -> str:
    """As character references, which come through any system's command line unharmed."""
    return re.sub(r"[^ -%'-~]", lambda character: f"&#{ord(character[0])};", text)


def _with_ffmpeg(
    context: Context, file: Entry, values: dict[str, list[str]], copy: Path
) -> Completed:
    words = ["ffmpeg", "-nostdin", "-v", "error", *ONLY_THIS_FILE, "-i", str(file.path)]
    words += ["-map", "0", "-c", "copy"]
    option = "-metadata:s:a" if copy.suffix in (".ogg", ".opus") else "-metadata"
    wanted = {
        _FFMPEG_NAMES.get(name.lower(), name.lower()): texts for name, texts in values.items()
    }
    for key, texts in wanted.items():
        words += ["-map_metadata", "-1"] if key == "all" else [option, f"{key}={'; '.join(texts)}"]
    done = inspect(context, file, [*words, copy], [context.scratch])
    if done.ok:
        # ffmpeg says nothing about a tag that the format has no place for.
        held = probe(context, Entry(copy, file.name)).tags
        if lost := [key for key, texts in wanted.items() if any(texts) and key not in held]:
            raise ToolError(f"{file.name} was left as it is: it can't hold {listed(lost)}.")
    return done
