import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcrib.text.blocks import whole_blocks
from toolcrib.text.decoding import decode, decode_blocks
from toolcrib.text.excerpts import excerpt
from toolcrib.text.passages import Candidates
from toolcrib.text.tokens import count_tokens, leading_tokens, split_to_fit
from toolcrib.text.urls import find_urls
from toolcrib.text.word_filter import may_hold, word_filter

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


@pytest.mark.parametrize("text", ["£5", "£5\n", "20°C", "naïve", "5 µm", "½ cup", "“hi”", "Größe"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_very_short_text_is_read_right(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("天気", "cp932"), ("Привет", "cp1251"), ("Łódź", "cp1250")]
)
def test_other_code_pages_are_still_recognised(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_the_first_accent_may_fall_between_two_blocks():
    data = ("x" * 65_535 + "é").encode()
    assert decode(data)[-1] == "é"
    assert "".join(decode_blocks([data[:-1], data[-1:]]))[-2:] == "xé"


@given(st.text("abcD19 _\né天気ßЖ", max_size=60))
def test_a_word_filter_holds_every_term_of_its_text(text):
    bits = word_filter(text)
    assert all(may_hold(bits, term) for term in Candidates(text).terms)


@given(st.lists(st.sampled_from(["a" * 9000, "\n", " ", "-----BEGIN ", "-----END "]), max_size=12))
def test_whole_blocks_lose_nothing(blocks):
    assert "".join(whole_blocks(blocks)) == "".join(blocks)
