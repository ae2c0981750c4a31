"""The media tools over MCP, beside the bare library or program that each one wraps."""

import io
import os
import subprocess
from itertools import count

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from harness import median_milliseconds, print_row, scratch_root, toolcrib_mcp
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein
from rapidocr import RapidOCR

RUNS = 3
CLIP = "ffmpeg -v error -f lavfi -i testsrc=d=10:s=640x360 -f lavfi -i sine=d=10 clip.mp4"


def page(size: tuple[int, int], lines: int, height: int) -> tuple[Image.Image, str]:
    texts = [f"Order {n * 7919} ships on day {n + 3}, and costs {n * 37}.50" for n in range(lines)]
    image, font = Image.new("RGB", size, "white"), ImageFont.load_default(height)
    for number, text in enumerate(texts):
        ImageDraw.Draw(image).text((20, 10 + number * height * 2), text, "black", font)
    return image, "\n".join(texts)


def main() -> None:
    engine = RapidOCR(params={"Global.log_level": "critical"})
    with scratch_root() as root, toolcrib_mcp(root, "--profile", "full") as server:

        def compare(name: str, tool: str, peer: str, bare, **arguments) -> None:
            names = (f"made-{name[:4]}-{number}" for number in count())

            def ours() -> None:
                to = {"to": arguments["to"].format(next(names))} if "to" in arguments else {}
                server.call(tool, **arguments | to)

            ours(), bare()
            print_row(name, median_milliseconds(ours, RUNS), peer, median_milliseconds(bare, RUNS))

        def run(line: str) -> None:
            subprocess.run(line.split(), cwd=root, check=True, capture_output=True)

        def shrink() -> None:
            with Image.open(root / "photo.jpg") as photo:
                photo.resize((800, 600), Image.LANCZOS).save(io.BytesIO(), "jpeg", quality=90)

        print_row("Job", "toolcrib, ms", "Peer", "Peer, ms")
        print_row("---", "---", "---", "---")
        errors = []
        shapes = {"dialog": ((400, 120), 3, 14), "4K screen": ((3840, 2160), 10, 14)}
        for name, shape in {**shapes, "A4 page": ((1240, 1754), 30, 24)}.items():
            image, truth = page(*shape)
            image.save(file := root / "text.png")
            bare = lambda file=file: "\n".join(engine(file).txts or ())  # noqa: E731
            compare(f"OCR, {name}", "vision_ocr", "RapidOCR's defaults", bare, path=file.name)
            read = server.call("vision_ocr", path=file.name), bare()
            wrong = (Levenshtein.distance(truth, text) for text in read)
            errors.append("{}: {} and {} of {}".format(name, *wrong, len(truth)))
        noise = Image.effect_noise((1000, 750), 60).convert("RGB")
        noise.resize((4000, 3000)).save(root / "photo.jpg", quality=90)
        how = {"path": "photo.jpg", "to": "{}.jpg", "width": 800}
        compare("12 MP photo to 800 wide", "image_convert", "Pillow", shrink, **how)
        run(CLIP)
        line = "ffprobe -show_format -show_streams clip.mp4"
        compare("Probe", "media_probe", "ffprobe", lambda: run(line), path="clip.mp4")
        how = {"path": "clip.mp4", "to": "{}.mp3"}
        compare(
            "10 s to MP3",
            "media_convert",
            "ffmpeg",
            lambda: run("ffmpeg -y -i clip.mp4 a.mp3"),
            **how,
        )
        print("\nWrong characters, toolcrib's and the peer's:", "; ".join(errors))


if __name__ == "__main__":
    main()
