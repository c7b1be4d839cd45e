"""What two names say of their pages or sections: the same reworded, a variant, or a series."""

import re

_NUMERALS = "零一二三四五六七八九十"
_DIGITS = {ord(sign): str(number) for number, sign in enumerate(_NUMERALS)}
_STEP_NUMBER = re.compile(
    rf"""^(?:
      (?:(?:step|part|chapter|lesson|schritt|teil|kapitel|[eé]tape|chapitre|pass?o|шаг|часть|глава|第)
      [-_]?)? [\d{_NUMERALS}]{{1,2}} (?: [-_.]+ | (?:[章节步课篇]|部分)[-_.]* )
      # A slug drops the sign after the numeral in "二、配置". A date or an issue has none.
      | [{_NUMERALS}]{{1,2}}+ (?![年月日号周天季期次届级版])
    )(?=[^\W\d])""",
    re.VERBOSE,
)
_GAP_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d])[- ](?=[^\W\d])")
_SLUG_WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W\d_\u2e80-\ud7ff]{2,}|\d+")


def in_digits(name: str) -> str:
    """Write Chinese and Japanese numerals so that two numbers which differ still do."""
    return name.translate(_DIGITS)


def joined(name: str) -> str:
    """Spell a name so that `set-up` is `setup`. `1-10` is still no `11-0`."""
    return _GAP_BETWEEN_LETTERS.sub("", name.lower())


def differs_by_digits(one: str, other: str) -> bool:
    """Whether two slugs name two of a series, as `v1` and `v2` do.

    A short number before the words does not count, as it shifts when steps or chapters are added.
    """
    both = [in_digits(_STEP_NUMBER.sub("", each)) for each in (one, other)]
    was, now = (re.findall(r"\d+", each) for each in both)
    is_respelled = "".join(was) == "".join(now) or [*map(_unpadded, was)] == [*map(_unpadded, now)]
    rest = {re.sub(r"[\d._-]+", "", each) for each in both}
    return len(rest) == 1 and bool(was and now) and not is_respelled


def _unpadded(number: str) -> str:
    return number.lstrip("0")


def is_reworded(one: str, other: str) -> bool:
    """Whether a slug has only gained or lost words or a step's number: `2-add-a-logo`, `logo`."""
    was, now = _words(one), _words(other)
    shorter, longer = sorted((one, other), key=len)
    is_numbered = one != other and _STEP_NUMBER.sub("", longer) == shorter
    return bool(was and now) and (is_numbered or was < now or now < was)


def is_variant(one: str, other: str) -> bool:
    """Whether a slug has some words of another and replaces the rest: `get_user`, `delete_user`."""
    was, now = _words(one), _words(other)
    return bool(was & now and was - now and now - was)


def _words(slug: str) -> set[str]:
    return set(_SLUG_WORD.findall(_STEP_NUMBER.sub("", slug)))
