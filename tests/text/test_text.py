from hypothesis import given
from hypothesis import strategies as st

from toolcrib.text.decoding import decode_blocks
from toolcrib.text.excerpts import excerpt
from toolcrib.text.tokens import count_tokens, leading_tokens, split_to_fit
from toolcrib.text.urls import find_urls

TEXT = st.text("ab C1 \n,é天😀", max_size=300)


@given(TEXT, st.integers(0, 50))
def test_a_leading_part_is_a_prefix_that_fits(text, budget):
    start = leading_tokens(text, budget)
    assert text.startswith(start)
    assert count_tokens(start) <= budget


@given(TEXT, st.integers(10, 50))
def test_splitting_loses_nothing(text, budget):
    assert "".join(split_to_fit(text, budget)) == text


@given(st.text("a\r\né", max_size=40), st.integers(1, 7))
def test_decoding_does_not_depend_on_where_blocks_end(text, size):
    data = text.encode()
    blocks = [data[at : at + size] for at in range(0, len(data), size)]
    assert "".join(decode_blocks(blocks, "utf-8")) == text.replace("\r\n", "\n").replace("\r", "\n")


@given(st.lists(st.text("ab\n", max_size=6), max_size=8), st.integers(1, 6), st.integers(1, 4))
def test_an_excerpt_is_those_lines(blocks, line, length):
    lines = "".join(blocks).splitlines(keepends=True)
    assert excerpt(blocks, line, 1, length, 500).text == "".join(lines[line - 1 :][:length])


def test_urls_end_where_the_sentence_goes_on():
    text = "See (https://a.example/x_(y)), [b](http://b.example/p?q=1) and https://c.example."
    assert find_urls(text) == [
        "https://a.example/x_(y)",
        "http://b.example/p?q=1",
        "https://c.example",
    ]
