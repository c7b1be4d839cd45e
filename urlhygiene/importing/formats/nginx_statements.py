"""Splits nginx's configuration into statements."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

# A quote ends with its line, so that one that is left open spoils no other.
_TOKEN = re.compile(
    r"""
    \#.* | (?P<mark>[;{}\n])
    | "(?P<double>(?:[^"\\\n]|\\.)*)" | '(?P<single>(?:[^'\\\n]|\\.)*)'
    | (?P<bare>(?:\\.|\{[\w,]+\}|[^\s;{])+)
    """,
    re.VERBOSE,
)


class Statement(NamedTuple):
    line: int
    words: list[str]
    block: tuple[str, ...]
    """The words that opened the block around it, if any."""


def parse(text: str) -> Iterator[Statement]:
    line = 1
    blocks: list[tuple[str, ...]] = [()]
    words: list[tuple[int, str]] = []
    for token in _TOKEN.finditer(f"{text}\n;"):
        mark = token["mark"]
        if mark == "\n":
            line += 1
        elif mark == "{":
            blocks.append(tuple(word for _, word in words))
            words = []
        elif mark:
            yield from _statements(words, blocks[-1])
            words = []
            if mark == "}" and blocks[1:]:
                blocks.pop()
        elif token.lastgroup:
            words.append((line, re.sub(r"""\\(["'\\])""", r"\1", token[token.lastgroup])))


def _statements(words: list[tuple[int, str]], block: tuple[str, ...]) -> Iterator[Statement]:
    """Yield the words as one statement, or line by line if a map's entries lack semicolons."""
    if len(words) > 2 and block[:1] in ((), ("map",)):
        for line, some in groupby(words, key=lambda word: word[0]):
            yield Statement(line, [word for _, word in some], block)
    elif words:
        yield Statement(words[0][0], [word for _, word in words], block)
