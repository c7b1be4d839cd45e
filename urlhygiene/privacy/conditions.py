"""For which visitors of a path one of Apache's expressions holds, as in `<If "...">`."""

import re
from collections.abc import Callable
from enum import IntEnum
from fnmatch import translate
from functools import partial

Test = Callable[[str], object]
"""Whether a rule applies to a path."""


class Visitors(IntEnum):
    """Only the path is known. A test of anything else, such as an address, picks out a few."""

    NONE = 0
    FEW = 1
    MOST = 2
    ALL = 3

    @property
    def others(self) -> "Visitors":
        return Visitors(Visitors.ALL - self)


_OPERATOR = r"[()]|&&|\|\||!(?![=~])|(?<![^\s()!])(?:not|and|or)(?![^\s(!])"
_LITERAL = r"""'.*?'|".*?"|[=!]~\s*m?(?P<mark>[^\w\s]).+?(?P=mark)"""
_TOKEN = re.compile(rf"{_OPERATOR}|(?=\S)(?:(?!{_OPERATOR})(?:{_LITERAL}|\w+\([^()]*\)|\w+|.))+")
"""An operator that joins or negates tests, or else one whole test."""
_PATH_TEST = re.compile(
    r"""%\{(?P<subject>REQUEST_URI|REQUEST_FILENAME|THE_REQUEST)\}\)?\s*(?:[=!~]+|-?\w+)\s*
    (?: (?:m|(?=/))(?P<mark>\W)(?P<regex>.+?)(?P=mark)(?!\w\w) | (?P<paths>\{.*?\}|'.*?') )""",
    re.VERBOSE | re.IGNORECASE,
)
_FORMS = {"THE_REQUEST": "GET {} HTTP/1.1", "REQUEST_METHOD": "GET"}
_UNEQUAL = re.compile(r"""(?:'.*?'|[^'=!])*+![=~]""")


class Condition:
    def __init__(self, expression: str) -> None:
        self._tokens = [
            token if re.fullmatch(_OPERATOR, token) else _test(token)
            for token in (found[0] for found in _TOKEN.finditer(expression))
        ]

    def holds_for(self, path: str) -> Visitors:
        """Evaluate it, with `&&` as the fewer of two sides and `||` as the more."""
        # What the parts before the last `||` gave, and what those since have given so far.
        start = Visitors.NONE, Visitors.ALL, False
        (earlier, latest, is_negated), around = start, []
        for token in self._tokens:
            if token in ("!", "not"):
                is_negated = not is_negated
            elif token in ("||", "or"):
                earlier, latest = max(earlier, latest), Visitors.ALL
            elif token == "(":
                around.append((earlier, latest, is_negated))
                earlier, latest, is_negated = start
            elif callable(token) or (token == ")" and around):
                value = token(path) if callable(token) else max(earlier, latest)
                if token == ")":
                    earlier, latest, is_negated = around.pop()
                latest, is_negated = min(latest, value.others if is_negated else value), False
        return max(earlier, latest)


def names_a_path(expression: str) -> bool:
    return _PATH_TEST.search(expression) is not None


def _test(text: str) -> Callable[[str], Visitors]:
    found, matches = _PATH_TEST.search(text), None
    if found:
        globs = (f"^{translate(each)}" for each in re.findall("'(.*?)'", found["paths"] or ""))
        matches = search(found["regex"] or "|".join(globs), found["subject"])
    return partial(_passing, matches, bool(_UNEQUAL.match(text)))


def _passing(matches: Test | None, is_negated: bool, path: str) -> Visitors:
    some = Visitors.FEW if matches is None else Visitors.ALL if matches(path) else Visitors.NONE
    return some.others if is_negated else some


def search(pattern: str, subject: str = "", *, any_case: bool = True) -> Test:
    """The `subject` may say that a pattern is for a request's whole line, or for its method."""
    form = next((form for name, form in _FORMS.items() if name in subject.upper()), "{}")
    try:
        regex = re.compile(pattern, re.IGNORECASE if any_case else 0)
    except re.error:
        return lambda _: False
    return lambda path: regex.search(form.format(path))
