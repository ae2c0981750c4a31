"""Questions about a repository's commits."""

import re

from toolcrib.agent.guided.grammar import topic, word_set
from toolcrib.agent.guided.numbers import numbers_in
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.text.closest import stems_in
from toolcrib.text.ranking import stem, words
from toolcrib.text.wording import counted
from toolcrib.tools.git.history import Commit

_COMMITS_SEARCHED = 200
_OF_HISTORY = word_set(
    "git commit commits committed history log repo repository recent recently last latest made "
    "make changes changed message messages author hash project lately done"
)
_COMMIT_FIELDS = {"message": "subject", "who": "author", "author": "author", "hash": "id"}


def list_commits(step: Step) -> Finding:
    paths = [each.name for each in step.grounding.certain if each.typed]
    is_latest = re.search(r"\b(?:last|latest|newest|recent)\b(?!.*commits)", step.text, re.I)
    is_first = re.search(r"\b(?:first|oldest|earliest|initial) commit\b", step.text, re.I)
    sought = [stem(word) for word in topic(step.asked.request) if word not in _OF_HISTORY]
    count = next(iter(numbers_in(step.grounding.wish)), 0)
    is_a_search = is_first or (sought and not (is_latest or count))
    limit = _COMMITS_SEARCHED if is_a_search else count or (1 if is_latest else 10)
    outcome = step.run("git_log", path=next(iter(paths), "."), limit=limit)
    commits = [Commit(**each) for each in outcome.data.get("commits", [])]
    if is_first and len(commits) < limit:
        commits = commits[-1:]
    elif is_a_search:
        commits = _most_like(commits, sought)
    if len(commits) > 1 and is_a_search:
        return Finding("\n".join([f"{counted(len(commits), 'commit')}:", *map(str, commits[:10])]))
    if len(commits) != 1:
        return Finding.of(outcome)
    fields = [field for word, field in _COMMIT_FIELDS.items() if word in words(step.text)]
    line = str(commits[0])
    return Finding(line, value=getattr(commits[0], fields[0]) if fields else line)


def _most_like(commits: list[Commit], sought: list[str]) -> list[Commit]:
    held = [len(stems_in(f"{each.author} {each.subject}", sought)) for each in commits]
    return [each for each, count in zip(commits, held, strict=True) if count == max(held)]
