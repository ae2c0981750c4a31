"""A typical call of each tool family, on an input that grows with `scale`."""

import json
import os
import random
import subprocess
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from documents import FACT, WORDS, write_pdf
from git import build_repository
from harness import TOOLCRIB
from media import page as lettered_page
from PIL import Image
from web import page as article

from support.documents import docx_of, xlsx_of
from support.site import Site

Arguments = dict[str, Any]


@dataclass(frozen=True)
class Bench:
    root: Path
    site: Site
    scale: int

    def write(self, name: str, content: str | bytes) -> str:
        (file := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def prose(self, lines: int) -> list[str]:
        choices = random.Random(lines).choices
        return [*(" ".join(choices(WORDS.split(), k=12)) for _ in range(lines * self.scale)), FACT]

    def rows(self, count: int) -> list[list[object]]:
        rows = ([number, f"town{number % 7}", number % 90] for number in range(count * self.scale))
        return [["id", "town", "amount"], *rows]

    def sources(self) -> str:
        for number in range(200 * self.scale):
            text = f"import os\n\n\ndef step_{number}(path):\n    return os.stat(path)\n"
            self.write(f"project/part{number // 50}/module{number}.py", text)
        return "project"

    def toolcrib(self, *words: str, stdin: str = "") -> None:
        command = [*TOOLCRIB, *words, "--root", self.root]
        subprocess.run(command, input=stdin.encode(), check=True, capture_output=True)


@dataclass(frozen=True)
class Case:
    tool: str
    small_input: str
    expected: str
    """In the result, whichever door it came through."""
    prepare: Callable[[Bench], Arguments]
    programs: tuple[str, ...]


CASES: list[Case] = []


def case(tool: str, small_input: str, expected: str, *programs: str) -> Callable[..., None]:
    return lambda prepare: CASES.append(Case(tool, small_input, expected, prepare, programs))


@case("file_read", "a question on 75 KB", "seven years")
def _(bench: Bench) -> Arguments:
    return {"path": bench.write("minutes.txt", "\n".join(bench.prose(1000))), "about": "warranty"}


@case("file_read", "a question on 10 PDF pages", "seven years")
def _(bench: Bench) -> Arguments:
    write_pdf(bench.root / "report.pdf", 10 * bench.scale)
    return {"path": "report.pdf", "about": "warranty"}


@case("file_read", "100 Word paragraphs", "committee")
def _(bench: Bench) -> Arguments:
    return {"path": bench.write("letter.docx", docx_of(*bench.prose(100)))}


@case("file_edit", "75 KB", "draft.txt")
def _(bench: Bench) -> Arguments:
    path = bench.write("draft.txt", "\n".join(bench.prose(1000)))
    return {"path": path, "old": "boiler", "new": "old boiler"}


@case("file_search", "200 files", "module77.py")
def _(bench: Bench) -> Arguments:
    return {"text": "step_77(", "path": bench.sources()}


@case("data_query", "10,000 CSV rows", "town3")
def _(bench: Bench) -> Arguments:
    text = "\n".join(",".join(map(str, row)) for row in bench.rows(10_000))
    sql = "SELECT town, sum(amount) FROM sales GROUP BY town"
    return {"sql": sql, "source": bench.write("sales.csv", text)}


@case("data_query", "1,000 workbook rows", "town3")
def _(bench: Bench) -> Arguments:
    source = bench.write("orders.xlsx", xlsx_of(orders=bench.rows(1000)))
    return {"sql": "SELECT town, sum(amount) FROM orders GROUP BY town", "source": source}


@case("data_get", "100 YAML entries", "8007")
def _(bench: Bench) -> Arguments:
    entries = (f"service{n}:\n  port: {8000 + n}\n" for n in range(100 * bench.scale))
    return {"path": bench.write("services.yaml", "".join(entries)), "key": "service7.port"}


@case("archive_list", "200 members", "note1.txt")
def _(bench: Bench) -> Arguments:
    with zipfile.ZipFile(bench.root / "notes.zip", "w") as archive:
        for number, line in enumerate(bench.prose(200)):
            archive.writestr(f"note{number}.txt", line)
    return {"path": "notes.zip"}


@case("math_calculate", "5 terms", "250")
def _(bench: Bench) -> Arguments:
    return {"expression": f"({' + '.join(['12.5 * 4'] * 5 * bench.scale)}) / {bench.scale}"}


@case("unit_convert", "fixed", "8.04")
def _(bench: Bench) -> Arguments:
    return {"quantity": "5 miles", "to": "km"}


@case("shell_run", "1,000 lines printed", "17", "seq")
def _(bench: Bench) -> Arguments:
    return {"command": f"seq {1000 * bench.scale}"}


@case("git_status", "200 files", "notes.txt", "git")
def _(bench: Bench) -> Arguments:
    (bench.root / "repository").mkdir()
    build_repository(bench.root / "repository", 200 * bench.scale, 30 * bench.scale)
    return {"path": "repository"}


@case("code_outline", "100 functions", "step_1")
def _(bench: Bench) -> Arguments:
    functions = (f"def step_{n}(path):\n    return {n}\n\n\n" for n in range(100 * bench.scale))
    return {"path": bench.write("steps.py", "".join(functions))}


@case("web_fetch", "a 30 KB article", "harbour")
def _(bench: Bench) -> Arguments:
    return {"url": bench.site.page("/tides", article(30_000 * bench.scale))}


@case("browser_open", "a 30 KB article", "Tides", "chromium")
def _(bench: Bench) -> Arguments:
    return {"url": bench.site.page("/tides", article(30_000 * bench.scale))}


@case("api_find", "50 operations", "parcels")
def _(bench: Bench) -> Arguments:
    things = ["parcels", *(f"thing{number}" for number in range(50 * bench.scale))]
    paths = {f"/{thing}": {"get": {"summary": f"List the {thing}"}} for thing in things}
    spec = {"openapi": "3.0.0", "info": {"title": "Depot"}, "paths": paths}
    return {"docs": bench.site.page("/openapi.json", spec), "goal": "list parcels"}


@case("image_info", "0.3 megapixels", "JPEG")
def _(bench: Bench) -> Arguments:
    Image.effect_noise((640, 480 * bench.scale), 60).save(bench.root / "photo.jpg")
    return {"path": "photo.jpg"}


@case("vision_ocr", "1 line", "ships")
def _(bench: Bench) -> Arguments:
    image, _text = lettered_page((480, 20 + 32 * bench.scale), bench.scale, 16)
    image.save(bench.root / "scan.png")
    return {"path": "scan.png"}


@case("media_probe", "10 s of sound", "flac", "ffmpeg", "ffprobe")
def _(bench: Bench) -> Arguments:
    line = f"ffmpeg -v error -f lavfi -i sine=d={10 * bench.scale} tone.flac"
    subprocess.run(line.split(), cwd=bench.root, check=True)
    return {"path": "tone.flac"}


@case("window_list", "fixed", "window", "Xvfb", "openbox", "dbus-daemon")
def _(bench: Bench) -> Arguments:
    from support.desktop import shared_desktop

    os.environ.pop("WAYLAND_DISPLAY", None)
    os.environ.update(shared_desktop().variables, TOOLCRIB_ALLOW_TOOLS="window_list")
    return {}


@case("system_info", "fixed", "emory")
def _(bench: Bench) -> Arguments:
    return {}


@case("memory_search", "100 memories", "seven years")
def _(bench: Bench) -> Arguments:
    bench.toolcrib("memory", "import", "-", stdin=json.dumps(bench.prose(100)))
    return {"query": "how long is the boiler's guarantee"}


@case("skill_find", "10 skills", "skill-0")
def _(bench: Bench) -> Arguments:
    for number, line in enumerate(reversed(bench.prose(10))):
        text = f"---\nname: skill-{number}\ndescription: {line}\n---\nDo it.\n"
        bench.write(f".agents/skills/skill-{number}/SKILL.md", text)
    return {"goal": "the boiler's warranty"}


@case("dynamic_call", "100 numbers", "99")
def _(bench: Bench) -> Arguments:
    code = "def run(numbers): return max(numbers)"
    bench.toolcrib("call", "dynamic_create", "name=most", "description=The most.", f"code={code}")
    return {"name": "most", "arguments": {"numbers": list(range(100)) * bench.scale}}


@case("tool_find", "fixed", "file_rename")
def _(bench: Bench) -> Arguments:
    return {"goal": "rename my photos"}
