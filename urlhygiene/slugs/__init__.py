"""Titles to slugs. A better rule moves no published page, as the record keeps each in place."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, get_args

from urlhygiene.slugs.fillers import AND, FILLERS, Title
from urlhygiene.slugs.words import Word, lower, normalise, shape_of, split

Script = Literal["auto", "ascii", "unicode"]

_NORDIC = str.maketrans({"å": "aa", "ø": "oe"})
_DIGRAPHS = {
    "de": str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"}),
    **dict.fromkeys(("da", "no", "nb", "nn"), _NORDIC),
}
_MAX_BYTES = 240  # a file name holds 255, and may need an extension

_ELEMENTS = (
    "a|abbr|b|big|br|cite|code|del|div|em|font|h[1-6]|i|img|ins|kbd|mark|p|q|s|samp|script|small"
    "|span|strong|style|sub|sup|time|tt|u|var|wbr"
)
_TAG = re.compile(rf"`[^`]*`|<(/?)({_ELEMENTS})(\s[^<>]*=[^<>]*|\s*/?)>", re.IGNORECASE)
# Chinese and Japanese put no space around a name, so only an ASCII letter makes it part of a word.
_NAMES = [
    (re.compile(r"(?<!\w)([Cc])\+\+", re.ASCII), r"\1pp"),
    (re.compile(r"(?<!\w)([CcFf])#", re.ASCII), r"\1sharp"),
    (re.compile(r"(?:\.NET|(?<![\w.])\.[Nn]et)(?![^\W\d])", re.ASCII), " dotnet"),
]
_AMPERSAND = re.compile(r"(?<!\S)&(?!\S)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_SCRIPTS = get_args(Script)


def slugify(
    title: str,
    *,
    language: str = "en",
    script: Script = "auto",
    max_length: int = 60,
    fillers: Iterable[str] | None = None,
    keep: Iterable[str] = (),
    replace: Mapping[str, str] | None = None,
) -> str:
    """Make one URL segment from a title, or `""` if the title has no letter or digit.

    >>> slugify("The Complete Guide to React Hooks")
    'complete-guide-react-hooks'

    `fillers` replaces the language's list of words to drop, and `keep` exempts words from it.
    `replace` swaps text before any other rule sees it.
    """
    if script not in _SCRIPTS:
        raise ValueError(f"script must be one of {_SCRIPTS}, not {script!r}")
    if max_length < 1:
        raise ValueError("max_length must be at least 1")
    language = language.lower().replace("_", "-").partition("-")[0]
    words, is_shouted = _words(_swap(plain_text(title), replace or {}), language)
    droppable = _droppable(language, None if fillers is None else tuple(fillers), tuple(keep))
    if droppable:
        words = Title(words, droppable, language, is_shouted).without_fillers()
    return _shorten([_spell(word.text, language, script) for word in words], max_length)


@lru_cache(maxsize=16)  # a title is asked for with its fillers, and without
def _words(text: str, language: str) -> tuple[Sequence[Word], bool]:
    """Split a title into words, and tell whether it is all in capitals."""
    text = normalise(text)
    is_shouted = text.isupper()
    text = _AMPERSAND.sub(AND.get(language, "and"), text)
    for pattern, name in _NAMES:
        text = pattern.sub(name, text)
    return split(_THOUSANDS.sub("", text)), is_shouted


@lru_cache(maxsize=16)
def _droppable(language: str, fillers: tuple[str, ...] | None, keep: tuple[str, ...]) -> set[str]:
    listed = FILLERS.get(language, "").split() if fillers is None else fillers
    return set(map(lower, listed)) - set(map(lower, keep))


def plain_text(title: str) -> str:
    """A title without its markup. Code elements become backticks."""

    def strip(tag: re.Match[str]) -> str:
        closing, name, attributes = tag.groups()
        if name is None:
            return tag[0]
        name = name.lower()
        # "The <div> Element" names a tag rather than uses it.
        void = name in ("br", "img", "wbr")
        if not (closing or attributes or void or f"</{name}>" in lowered):
            return tag[0]
        return {"code": "`", "tt": "`", "br": " "}.get(name, "")

    lowered = title.lower()
    return html.unescape(_TAG.sub(strip, title))


def tidy(name: str) -> str:
    """A file or folder name in lower case with hyphens. It keeps its letters, and `v1.2`."""
    if re.fullmatch(r"[a-z0-9]+(?:[-.][a-z0-9]+)*", name):
        return name
    parts = (split(part) for part in normalise(name).split("."))
    tidied = ".".join("-".join(lower(word.text) for word in words) for words in parts if words)
    return tidied or name


def is_locale(segment: str, language: str) -> bool:
    """Whether this is a language's folder, such as `pt-BR`, which is spelled as it must be."""
    return segment == language or bool(re.fullmatch(r"[a-z]{2}[-_]([A-Z]{2}|Han[st])", segment))


def _swap(text: str, replace: Mapping[str, str]) -> str:
    swaps = {unicodedata.normalize("NFC", old): new for old, new in replace.items() if old}
    if not swaps:
        return text
    pattern = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return re.sub(pattern, lambda old: swaps[old[0]], unicodedata.normalize("NFC", text))


def _spell(word: str, language: str, script: Script) -> str:
    word = lower(word)
    if word.isascii() or script == "unicode":
        return word
    from anyascii import anyascii  # slow to import, and most titles never need it

    letters, folding = [], False
    for char in word.translate(_DIGRAPHS.get(language, {})):
        if shape_of(char) != "m":  # a mark goes the way of its letter
            latin = char.isascii() or unicodedata.name(char, "").startswith("LATIN")
            folding = latin or script == "ascii"
        letters.append(re.sub("[^a-z0-9]", "", anyascii(char).lower()) if folding else char)
    return unicodedata.normalize("NFC", "".join(letters))


def _shorten(words: list[str], max_length: int) -> str:
    slug = "-".join(filter(None, words))
    fitting = slug[:max_length].encode()[:_MAX_BYTES].decode(errors="ignore")
    if fitting == slug or slug[len(fitting)] == "-":
        return fitting
    return fitting.rpartition("-")[0] or fitting
