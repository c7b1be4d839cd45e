"""Text as a row of words, in any script."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

_VANISHING = re.compile(
    "['‘’‛ʼʻ′´™®©℠\u034f\u115f\u1160\u180b-\u180f\u20e3\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
# Ligatures, width variants, raised and lowered digits, Roman numerals and mathematical letters.
_COMPATIBILITY = re.compile(
    "[ªº²³¹Ĳĳ\u2070-\u2089\u2160-\u217f\ufb00-\ufdff\ufe70-\ufefc\uff00-\uffef"
    "\U0001d400-\U0001d7ff]+"
)
_PAUSE = re.compile(r"[,:;.?!)](?!\w)| ?[—–|]| - ")
_CODE = re.compile("`[^`]+`")
_WORD = re.compile("w[wm]*")
_JOINERS = frozenset("-‐‑/&_.+")


class Word(NamedTuple):
    text: str
    bound: bool
    """Part of a compound or of a code span."""
    ends_clause: bool
    """Followed by a comma, a colon, a dash or the like."""


def normalise(text: str) -> str:
    if text.isascii():
        return text.replace("'", "")
    # Blanket NFKC would also alter ordinary letters of Thai and Lao.
    text = _COMPATIBILITY.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    visible = (char for char in _VANISHING.sub("", text) if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", "".join(visible))


def split(text: str) -> list[Word]:
    shape = "".join(map(shape_of, text))
    code = {at for span in _CODE.finditer(text) for at in range(*span.span())}
    return [
        Word(
            text[start:end],
            start in code or shape.startswith("-w", end) or shape.endswith(("w-", "m-"), 0, start),
            _PAUSE.match(text, end) is not None,
        )
        for start, end in map(re.Match.span, _WORD.finditer(shape))
    ]


@cache
def shape_of(char: str) -> str:
    """`w` for a letter or digit, `m` for a mark, `-` for what joins a compound, else a space."""
    category = unicodedata.category(char)
    if category[0] == "L" or category in ("Nd", "Nl"):
        return "w"
    return "m" if category[0] == "M" else "-" if char in _JOINERS else " "


def lower(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word.replace("İ", "I").lower())
