"""Sifts binary data down to what could be a secret, since each secret costs a scan of its own."""

_BLOCK_BYTES = 2**18
_SHORTEST_SECRET = 6


def text_within(content: bytes) -> str:
    """Every run of ASCII text that is long enough, joined. That is 2% of compressed data.

    Zeros are dropped first, so that a secret reads alike in UTF-8, UTF-16 and UTF-32.
    """
    starts = range(0, len(content), _BLOCK_BYTES)
    blocks = (content[start : start + _BLOCK_BYTES].replace(b"\0", b"") for start in starts)
    return b"".join(map(_runs, blocks)).decode("latin-1")


def _runs(block: bytes) -> bytes:
    import numpy

    if len(block) < _SHORTEST_SECRET or block.isascii():
        return block
    codes = numpy.frombuffer(block, numpy.uint8)
    is_text = (codes < 127) & ((codes >= 32) | (codes <= ord("\r")))
    places = len(block) - _SHORTEST_SECRET + 1
    starts_run, kept = numpy.ones(places, bool), numpy.zeros(len(block), bool)
    for shift in range(_SHORTEST_SECRET):
        starts_run &= is_text[shift : shift + places]
    for shift in range(_SHORTEST_SECRET):
        kept[shift : shift + places] |= starts_run
    # A run may go on in the next block.
    kept[:_SHORTEST_SECRET] = kept[-_SHORTEST_SECRET:] = True
    return codes[kept].tobytes()
