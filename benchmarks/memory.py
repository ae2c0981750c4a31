"""Saving and recalling memories, beside the reference memory server, and recommending skills.

The facts, questions and goals are model-written.
"""

import json
import os
import subprocess
import time
from itertools import count

from harness import (
    TOOLCRIB,
    McpProcess,
    median_milliseconds,
    node_peer,
    print_row,
    scratch_root,
    toolcrib_mcp,
)

ANSWERS = {
    "which foods must I avoid": "I am allergic to nuts and shellfish",
    "where did I park": "The car is on level 3 of the station garage",
    "what is the wifi password": "The guest wifi password is on the fridge",
    "how should I contact Sam": "Sam prefers email to phone calls",
    "when is rubbish collected": "The bins go out on Tuesday night",
    "what is my pet called": "Our dog's name is Biscuit",
    "which city do I live in": "I moved to Leeds in 2021",
    "how do I like my hot drinks": "I take my coffee black with no sugar",
    "who can let me into the house": "The spare key is with Jo next door",
    "when does my passport expire": "Passport is valid until June 2031",
    "what medicine am I on": "I take 10 mg of cetirizine each morning",
    "what size trainers should I buy": "My shoe size is 42",
    "mum's birthday": "Mother was born on 9 May",
    "which database does the project use": "The backend stores everything in PostgreSQL 16",
    "how do we deploy": "Releases go out by pushing a tag to main",
    "tabs or spaces": "Indent code with four spaces",
    "what is my job": "I work as a dental nurse",
    "locker": "My locker code is 4417",
    "aisle or window": "On flights I always want an aisle seat",
    "how much is the rent": "We pay the landlord 950 a month",
}
GOALS = {
    "my tests started failing and I don't know why": "systematic-debugging",
    "the laptop fan is going crazy": "system-health-snapshot",
    "shrink all my holiday pictures": "image-batch-conversion",
    "should I buy shares in this company": "market-research-risk-guard",
    "log in to the site and click through to my orders": "autonomous-browser-navigation",
    "click the button in my Firefox window": "vision-guided-computer-use",
    "get the totals out of these invoices": "document-extraction",
    "look over my changes before I merge": "code-review",
    "talk less": "caveman",
    "tell me when the price on this page drops": "web-capture-monitor",
    "did I commit my AWS key": "secret-hygiene",
    "is this plugin safe": "third-party-skill-safety",
    "clean up my desktop folder": "file-management-workbench",
    "run this every night": "local-maintenance-scheduler",
    "bump React to the latest version": "dependency-upgrade",
    "can blind people use my site": "accessibility-audit",
    "I'm new to this code": "codebase-map",
    "this function takes forever": "performance-investigation",
    "is it true that coffee is bad for you": "source-grounded-research",
    "automate Excel": "per-app-automation-guidance",
}


def entity(text: str) -> dict[str, object]:
    return {"name": text, "entityType": "fact", "observations": [text]}


def filler(size: int) -> list[str]:
    things = ("order", "ticket", "parcel", "invoice", "meeting", "repair", "booking")
    states = ("was closed", "is late", "needs a reply", "went to the north office", "is paid")
    return [f"The {things[n % 7]} {n} {states[n % 5]}" for n in range(size)]


def measure(size: int) -> None:
    facts = [*filler(size - len(ANSWERS)), *ANSWERS.values()]
    numbers = count()
    with scratch_root() as root:
        importing = [*TOOLCRIB, "memory", "import", "-", "--root", root]
        subprocess.run(importing, input=json.dumps(facts).encode(), capture_output=True, check=True)
        with toolcrib_mcp(root) as ours:
            started = time.perf_counter()
            ours.call("memory_search", query="first")
            first = time.perf_counter() - started
            found = {query: ours.call("memory_search", query=query) for query in ANSWERS}
            print_row(
                f"toolcrib (first search {first:.1f} s)",
                size,
                sum(found[query].startswith(fact) for query, fact in ANSWERS.items()),
                sum(fact in found[query] for query, fact in ANSWERS.items()),
                median_milliseconds(lambda: ours.call("memory_search", query="late parcel"), 9),
                median_milliseconds(lambda: ours.call("memory_save", text=str(next(numbers))), 9),
            )
        command = node_peer("@modelcontextprotocol/server-memory", "2026.8.31")
        with McpProcess(command, env={**os.environ, "MEMORY_FILE_PATH": f"{root}/m.jsonl"}) as peer:

            def save(*texts: str) -> None:
                peer.call("create_entities", entities=list(map(entity, texts)))

            save(*facts)
            found = {query: peer.call("search_nodes", query=query) for query in ANSWERS}
            print_row(
                "server-memory",
                size,
                "unranked",
                sum(fact in found[query] for query, fact in ANSWERS.items()),
                median_milliseconds(lambda: peer.call("search_nodes", query="late parcel"), 9),
                median_milliseconds(lambda: save(str(next(numbers))), 9),
            )


def measure_skills() -> None:
    with scratch_root() as root, toolcrib_mcp(root) as ours:
        found = {goal: ours.call("skill_find", goal=goal).split("\n")[1:] for goal in GOALS}
        first = sum(found[goal][0].startswith(f"{name}:") for goal, name in GOALS.items())
        shown = sum(f"{name}:" in " ".join(found[goal]) for goal, name in GOALS.items())
        finding = median_milliseconds(lambda: ours.call("skill_find", goal="review code"), 9)
    print(f"skill_find: {first} of {len(GOALS)} first, {shown} shown, {finding:.0f} ms")


if __name__ == "__main__":
    print_row("Server", "Memories", "First of 20", "Returned of 20", "Search ms", "Save ms")
    for size in (500, 5000):
        measure(size)
    measure_skills()
