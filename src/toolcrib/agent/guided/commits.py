"""Questions about a repository's commits."""

import re

from toolcrib.agent.guided.numbers import numbers_in
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.text.ranking import words

_COMMIT_FIELDS = {"message": "subject", "who": "author", "author": "author", "hash": "id"}


def list_commits(step: Step) -> Finding:
    paths = [each.name for each in step.grounding.certain if each.typed]
    is_latest = re.search(r"\b(?:last|latest|newest|recent)\b(?!.*commits)", step.text, re.I)
    limit = next(iter(numbers_in(step.grounding.wish)), 1 if is_latest else 10)
    outcome = step.run("git_log", path=next(iter(paths), "."), limit=limit)
    commits = outcome.data.get("commits", [])
    if limit > 1 or not commits:
        return Finding.of(outcome)
    line = outcome.text.partition("\n")[0]
    fields = [field for word, field in _COMMIT_FIELDS.items() if word in words(step.text)]
    return Finding(line, value=commits[0][fields[0]] if fields else line)
