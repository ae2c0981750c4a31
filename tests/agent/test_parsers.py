import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import make_tree
from toolcrib.agent import window
from toolcrib.agent.mentions import mentioned_paths
from toolcrib.agent.request import assistant, system, user
from toolcrib.agent.speech import Speech, without_thinking
from toolcrib.agent.written_calls import repaired

PIECES = st.sampled_from(["<think>", "</think>", "<", "{", "[", "```", "word", " ", "\n", "<tool"])


@given(st.lists(PIECES, max_size=10))
def test_streaming_says_exactly_the_reply(pieces):
    said = []
    speech = Speech(said.append)
    for character in "".join(pieces):
        speech.hear(character)
    speech.finish()
    assert "".join(said) == without_thinking("".join(pieces))


@given(st.text('ab"\\{}, :', max_size=20), st.data())
def test_arguments_that_stop_short_are_never_completed(content, data):
    whole = json.dumps({"path": "a", "content": content})
    start = whole[: data.draw(st.integers(1, len(whole) - 1))]
    assert repaired(start) == start


def test_slips_of_punctuation_are_mended():
    assert json.loads(repaired("{'path': 'a.txt', all: True,}")) == {"path": "a.txt", "all": True}


@given(st.lists(st.integers(0, 900), max_size=8), st.lists(st.integers(0, 3000), max_size=8))
def test_any_history_is_made_to_fit_with_its_question(old_sizes, result_sizes):
    messages = [system("Rules")]
    for size in old_sizes:
        messages += [user("7" * size), assistant("7" * size)]
    messages.append(user("Question"))
    for number, size in enumerate(result_sizes):
        call = {"id": str(number), "function": {"name": "t", "arguments": "7" * size}}
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": str(number), "content": "7" * size})
    fitted = window.fit(messages, 500)
    assert window.size_of(fitted) <= 500
    assert fitted[0] == system("Rules")
    assert user("Question") in fitted
    asked = [message["tool_calls"][0]["id"] for message in fitted if "tool_calls" in message]
    assert asked == [message["tool_call_id"] for message in fitted if message["role"] == "tool"]


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("See LICENSE.", ["LICENSE"]),
        ("Is (my notes.txt) longer than 'new one.md'?", ["my notes.txt", "new one.md"]),
        ("What's in file:docs/a.md, e.g. version 3.5?", ["docs/a.md"]),
        ("Read https://a.example/b.md and/or write to me@a.example", []),
        ("What is 6 / 2 . ~ ..", []),
    ],
)
def test_mentions(crib, root, message, names):
    make_tree(root, {"LICENSE": "", "my notes.txt": "", "docs/a.md": ""})
    assert [each.name for each in mentioned_paths(message, crib.runtime.workspace)] == names
