"""How often tool_find has a right tool in its first five, and how quickly with 1,000 more tools.

uv run python benchmarks/tool_search.py [held-out | tuning]
"""

import sys
from itertools import cycle, product
from pathlib import Path

from harness import median_milliseconds, print_row, scratch_root

from toolcrib.core.catalogue import Catalogue
from toolcrib.core.described import DescribedTool
from toolcrib.core.finding import Finder
from toolcrib.core.tool import Effect
from toolcrib.settings import load_settings
from toolcrib.tools import built_in_catalogue

_VERBS = "list get create update delete archive approve export assign count"
_THINGS = "tickets invoices customers shipments campaigns dashboards alerts contracts leads refunds"
_SERVICES = "acme borealis cobalt dune ember fjord garnet helix iris juniper"


def mounted_tools():
    for verb, thing, service in product(_VERBS.split(), _THINGS.split(), _SERVICES.split()):
        description = f"{verb.capitalize()} {thing} in the {service} service."
        yield DescribedTool(
            str, Effect.ACTS, title=f"{service}_{verb}_{thing}", description=description
        )


def measure(label, finder, cases, show):
    hits = 0
    for right, request in cases:
        found = [tool.name for tool in finder.tools(request, 5)]
        is_hit = any(name in found for name in right.split(", "))
        hits += is_hit
        if show and not is_hit:
            print(f"{right} | {request} | {found}")
    requests = cycle(request for _, request in cases)
    milliseconds = median_milliseconds(lambda: finder.tools(next(requests), 5), len(cases))
    print_row(label, f"{hits} of {len(cases)}", milliseconds)


def main(part="held-out"):
    lines = Path(__file__).with_name(f"tool_requests.{part}.txt").read_text("utf-8").splitlines()
    cases = [line.split(" | ") for line in lines if " | " in line]
    built_in = built_in_catalogue()
    print_row("Catalogue", "In the first five", "Median, ms")
    with scratch_root():
        measure("Built-in", Finder(built_in, load_settings()), cases, show=part == "tuning")
        crowded = Catalogue([*built_in, *mounted_tools()])
        measure("With 1,000 more", Finder(crowded, load_settings()), cases, show=False)
        keywords_only = load_settings(embedding_model="none")
        measure("Keywords only", Finder(built_in, keywords_only), cases, show=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
