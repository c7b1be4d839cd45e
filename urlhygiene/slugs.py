"""Titles to slugs. A released title's slug never changes, so neither do these rules."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Literal, NamedTuple, get_args

from anyascii import anyascii

Script = Literal["auto", "ascii", "unicode"]

# Articles, "and", "or" and the commonest prepositions. Never a negation, nor a word that looks
# like one, which keeps out the Portuguese "no".
FILLERS = {
    "en": "a an the and or of to in on for with at by from",
    "de": "der die das den dem des ein eine und oder von zu in im für mit",
    "es": "el la los las un una y o de del a al en con por para",
    "fr": "le la les un une et ou de du des à au en pour avec par",
    "it": "il lo la i gli le un una e o di del a in con per da",
    "nl": "de het een en of van te in op voor met aan bij door",
    "pt": "o a os as um uma e ou de do da em com por para",
}
_AND = {"de": "und", "es": "y", "fr": "et", "it": "e", "nl": "en", "pt": "e"}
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
_VANISHING = re.compile(
    "['‘’‛ʼʻ′´™®©℠\u034f\u115f\u1160\u180b-\u180f\u20e3\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
# Ligatures, width variants, raised and lowered digits, Roman numerals and mathematical letters.
_COMPATIBILITY = re.compile(
    "[ªº²³¹Ĳĳ\u2070-\u2089\u2160-\u217f\ufb00-\ufdff\ufe70-\ufefc\uff00-\uffef"
    "\U0001d400-\U0001d7ff]+"
)
_NAMES = [
    (re.compile(r"(?<!\w)([Cc])\+\+"), r"\1pp"),
    (re.compile(r"(?<!\w)([CcFf])#"), r"\1sharp"),
    (re.compile(r"(?:\.NET|(?<![\w.])\.[Nn]et)(?![^\W\d])"), " dotnet"),
    (re.compile(r"(?<=\d),(?=\d{3}(?!\d))"), ""),
]
_JOINERS = frozenset("-‐‑/&_.+")


class _Word(NamedTuple):
    text: str
    bound: bool
    """Part of a compound or of a code span."""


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
    if script not in get_args(Script):
        raise ValueError(f"script must be one of {get_args(Script)}, not {script!r}")
    if max_length < 1:
        raise ValueError("max_length must be at least 1")
    language = re.split("[-_]", language.lower())[0]
    text = plain_text(title)
    if replace:
        text = _swap(text, replace)
    text = _normalise(text)
    shouting = text.isupper()
    text = re.sub(r"(?<!\S)&(?!\S)", _AND.get(language, "and"), text)
    for pattern, name in _NAMES:
        text = pattern.sub(name, text)

    if fillers is None:
        droppable = set(FILLERS.get(language, "").split())
    else:
        droppable = set(map(_lower, fillers))
    droppable -= set(map(_lower, keep))
    words = _split(text)
    meaningful = [
        word
        for word in words[:-1]
        if word.bound
        or _lower(word.text) not in droppable
        or (len(word.text) > 1 and word.text.isupper() and not shouting)
    ] + words[-1:]
    chosen = meaningful if len(meaningful) >= 2 else words
    return _shorten([_spell(word.text, language, script) for word in chosen], max_length)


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
    parts = (_split(part) for part in _normalise(name).split("."))
    tidied = ".".join("-".join(_lower(word.text) for word in words) for words in parts if words)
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


def _normalise(text: str) -> str:
    if text.isascii():
        return text.replace("'", "")
    # Blanket NFKC would also alter ordinary letters of Thai and Lao.
    text = _COMPATIBILITY.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    visible = (char for char in _VANISHING.sub("", text) if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", "".join(visible))


def _split(text: str) -> list[_Word]:
    shape = "".join(map(_shape, text))
    code = {at for span in re.finditer("`[^`]+`", text) for at in range(*span.span())}
    return [
        _Word(
            text[word.start() : word.end()],
            word.start() in code
            or shape.startswith("-w", word.end())
            or shape.endswith(("w-", "m-"), 0, word.start()),
        )
        for word in re.finditer("w[wm]*", shape)
    ]


@cache
def _shape(char: str) -> str:
    """`w` for a letter or digit, `m` for a mark, `-` for what joins a compound, else a space."""
    category = unicodedata.category(char)
    if category[0] == "L" or category in ("Nd", "Nl"):
        return "w"
    return "m" if category[0] == "M" else "-" if char in _JOINERS else " "


def _lower(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word.replace("İ", "I").lower())


def _spell(word: str, language: str, script: Script) -> str:
    word = _lower(word)
    if word.isascii() or script == "unicode":
        return word
    letters, folding = [], False
    for char in word.translate(_DIGRAPHS.get(language, {})):
        if _shape(char) != "m":  # a mark goes the way of its letter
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
