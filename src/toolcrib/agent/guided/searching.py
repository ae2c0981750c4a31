"""Steps that look for files, by name or by what they hold."""

import re
from pathlib import PurePath

from toolcrib.agent.guided.copying import copied
from toolcrib.agent.guided.file_types import type_pattern
from toolcrib.agent.guided.grammar import LOOKING_WORDS
from toolcrib.agent.guided.grounding import Subject
from toolcrib.agent.guided.numbers import asks_how_many, numbers_in
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.guided.surveying import mentions
from toolcrib.core.results import Outcome
from toolcrib.text.closest import stems_in
from toolcrib.text.ranking import FILLER, keywords, stem, words
from toolcrib.text.wording import byte_size, counted, listed

_LINES_SHOWN = 10
_EXTREMES = {
    "largest": ("size", -1),
    "biggest": ("size", -1),
    "smallest": ("size", 1),
    "newest": ("modified", -1),
    "oldest": ("modified", 1),
}
_SOUGHT = "Give the word or phrase that is to be searched for."
_SOUGHT_EXAMPLES = (
    ("Which file mentions penguins?", "penguins"),
    ("How many FATAL lines are there?", "FATAL"),
    ("Find the note that talks about the blue van", "blue van"),
)
_ABOUT_NAMES = """find locate search look list show give get file files folder folders document
    documents name names named called path saved stored put kept many much count number here
    anywhere somewhere every everything got end ending ends extension start starts starting begin
    begins containing contain contains whose under inside exist exists lost t delete remove move
    copy rename rid directory ones pdfs"""
_NAME_FILLER = frozenset(_ABOUT_NAMES.split()) | FILLER


def search(step: Step) -> Finding:
    outcome = _search(step)
    matches = outcome.data.get("matches", [])
    if not matches:
        return Finding(outcome.text, ok=False) if outcome.ok else Finding.of(outcome)
    if not outcome.data["exact"]:
        matches = _with_every_word(outcome) or []
    if not matches:
        return Finding(f"No file contains {outcome.arguments['text']!r}.", ok=False)
    paths = list(dict.fromkeys(match["path"] for match in matches))
    lines = [f"{match['path']}:{match['line']}: {match['text']}" for match in matches]
    rest = [f"And {len(lines) - _LINES_SHOWN:,} more."] * (len(lines) > _LINES_SHOWN)
    heading = f"{counted(len(lines), 'matching line')} in {listed(paths)}:"
    said = "\n".join([heading, *lines[:_LINES_SHOWN], *rest])
    wants_lines = outcome.arguments["path"] in paths or re.search(r"\blines?\b", step.text)
    value = "\n".join([match["text"] for match in matches] if wants_lines else paths)
    return Finding(said, value=value, about=paths)


def count(step: Step) -> Finding:
    outcome = _search(step)
    sought = outcome.arguments.get("text", "")
    if outcome.ok and not outcome.data["exact"] and sought.endswith("s"):
        sought = sought[:-1]
        outcome = step.run("file_search", **{**outcome.arguments, "text": sought})
    if not outcome.ok:
        return Finding.of(outcome)
    matches = outcome.data["matches"] if outcome.data["exact"] else []
    # The heading also says if the search stopped at its limit.
    heading = outcome.text.partition("\n")[0].replace(":", "") if matches else "0 matching lines"
    return Finding(f"{sought}: {heading}.", value=str(len(matches)))


def find(step: Step) -> Finding:
    ground = step.grounding
    folders = [each for each in ground.having("place") if each.is_folder]
    folder = folders[0].name if folders else "."
    if extreme := next((word for word in words(step.text) if word in _EXTREMES), None):
        return _extreme(step, folder, *_EXTREMES[extreme])
    typed = [each.typed for each in ground.certain if "." in each.typed and not each.is_folder]
    kind = type_pattern(ground)
    said = words(" ".join(ground.without_phrase_of(*folders, *ground.having("destination"))))
    telling = [word for word in said if word not in _NAME_FILLER]
    if typed and not kind:
        pattern = PurePath(typed[0]).name
    elif kind and not re.search(r"\b(?:named?|names|called)\b", step.text):
        pattern = kind
    else:
        telling = [word for word in telling if word not in kind] or telling
        pattern = f"*{(ground.quotes or telling or [''])[0]}{kind or '*'}"
    outcome = step.run("file_find", pattern=pattern, path=folder)
    paths = outcome.data.get("paths", [])
    if outcome.ok and not kind and not typed:
        paths = _best_named(paths, telling) or [each.name for each in ground.files]
        is_explained = all(any(stem(word) in path.lower() for path in paths) for word in telling)
        if not is_explained and ((inside := _by_what_it_holds(step, telling)).ok or not paths):
            return inside
    if not paths:
        return Finding(outcome.text, ok=False)
    said_paths = "\n".join([f"{counted(len(paths), 'match', 'matches')}:", *paths])
    value = str(len(paths)) if asks_how_many(step.text) else "\n".join(paths)
    return Finding(outcome.text if kind else said_paths, value=value, about=paths)


def _by_what_it_holds(step: Step, telling: list[str]) -> Finding:
    stems = [stem(word) for word in telling if word not in LOOKING_WORDS]
    held = {path: len(stems_in(text, stems)) for path, text in mentions(step).items()}
    best = [path for path, count in held.items() if count == max(held.values())]
    if len(best) == 1 and held[best[0]] > 1:
        return Finding(f"That seems to be {best[0]}.", value=best[0], about=best)
    return search(step)


def _extreme(step: Step, folder: str, fact: str, sign: int) -> Finding:
    found = step.run(
        "file_find", pattern=type_pattern(step.grounding) or "*", path=folder, kind="file"
    )
    if not found.data.get("paths"):
        return Finding(found.text, ok=False)
    facts = step.run("file_info", file_list=found.data["paths"])
    if not facts.ok:
        return Finding.of(facts)
    count = next(iter(numbers_in(step.text)), _LINES_SHOWN if "files" in words(step.text) else 1)
    best = sorted(facts.data["results"], key=lambda each: sign * each.get(fact, 0))[:count]
    paths = [each["path"] for each in best]
    said = "\n".join(f"{each['path']} ({byte_size(each.get('size', 0))})" for each in best)
    return Finding(said, value="\n".join(paths), about=paths)


def _best_named(paths: list[str], telling: list[str]) -> list[str]:
    shared = {path: sum(stem(word) in path.lower() for word in telling) for path in paths}
    return [path for path in paths if shared[path] == max(shared.values())]


def _search(step: Step) -> Outcome:
    ground = step.grounding
    places = [each for each in ground.certain if _is_place_to_search(each)]
    stretches = ground.without_phrase_of(*places, *ground.having("destination"))
    question = " ".join(stretches)
    sought = next(iter(ground.quotes), None) or copied(
        step.turn, _SOUGHT, _SOUGHT_EXAMPLES, question, stretches
    )
    return step.run("file_search", text=sought, path=places[0].name if places else ".")


def _is_place_to_search(subject: Subject) -> bool:
    if subject.typed.replace(" ", "").isalpha():
        return subject.is_folder and subject.role == "place"
    return bool(subject.typed) and subject.role != "destination"


def _with_every_word(outcome: Outcome) -> list[dict[str, str]]:
    wanted = [
        stem(word) for word in keywords(outcome.arguments["text"]) if word not in _NAME_FILLER
    ]
    matches = outcome.data["matches"]
    texts = {each["path"]: each["path"].lower() for each in matches}
    for match in matches:
        texts[match["path"]] += match["text"].lower()
    return [each for each in matches if all(word in texts[each["path"]] for word in wanted)]


def list_folder(step: Step) -> Finding:
    folder = next((each.name for each in step.grounding.certain), ".")
    outcome = step.run("file_list", path=folder)
    names = outcome.data.get("entries", [])
    value = str(len(names)) if asks_how_many(step.text) else "\n".join(names)
    return Finding(outcome.text, outcome.ok, value, [f"{folder}/{name}" for name in names])
