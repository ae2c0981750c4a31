"""Draws docs/chart.svg from the first table of docs/performance.md: uv run python docs/chart.py"""

import re
from pathlib import Path

DOCS = Path(__file__).parent
REQUESTS, LEFT, WIDTH, ROW = 96, 270, 380, 30


def main() -> None:
    table = (DOCS / "performance.md").read_text("utf-8").partition("| Loop |")[2].split("\n\n")[0]
    rows = re.findall(r"^\| ([^|]+) \| (\d+) \|", table.replace("`", ""), re.MULTILINE)
    height = ROW * len(rows) + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" rx="6" fill="#fafaf8"/>',
        f'<text x="12" y="24" font-weight="bold">Held-out requests done, of {REQUESTS} '
        "(SmolLM2-1.7B unless named)</text>",
    ]
    for at, (name, done) in enumerate(rows):
        top, length = 40 + ROW * at, WIDTH * int(done) // REQUESTS
        colour = "#0f766e" if name.startswith("toolcrib") else "#9ca3af"
        parts += [
            f'<text x="{LEFT - 10}" y="{top + 15}" text-anchor="end">{name}</text>',
            f'<rect x="{LEFT}" y="{top}" width="{length}" height="20" rx="3" fill="{colour}"/>',
            f'<text x="{LEFT + length + 6}" y="{top + 15}">{done}</text>',
        ]
    (DOCS / "chart.svg").write_text("\n".join([*parts, "</svg>\n"]), "utf-8")


if __name__ == "__main__":
    main()
