"""The paths that an `.htaccess` forbids, asks a password for, or keeps from crawlers."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import translate
from functools import partial

from urlhygiene.hosts.apache.syntax import directives

Test = Callable[[str], object]
"""Whether a rule applies to a path."""

_DENIAL = re.compile(
    r"(?i)Require (?!all granted|not )|Deny from (?:all|env=!)|Header .*X-Robots-Tag.*noindex"
)
"""Shutting out a few addresses or bots makes no page private."""
_FORBIDDING = re.compile(
    r"(?i)^(?:rewriterule\s.*[\[,](?:f|forbidden|r=40[134])[,\]]|redirect\w*\s+40[134]\s)"
)
_OF_THE_PATH = re.compile(r"REQUEST_URI|THE_REQUEST")
_OPERAND = re.compile(r"~\s*(?:m(\W)|(/))(.+?)(?:\1|\2)(?!\w\w)|'([^']*/[^']*)'")
"""In an expression: a regex, or a path that may have wildcards."""


def rules(text: str, folder: str) -> Iterator[Test]:
    """Yield a test for each rule of the file in a folder."""
    lines = [words for _, words in directives(text)]
    yield from (partial(_covers, folder, tests) for tests in _denials(lines))
    yield from _refusals(lines, folder)


def _covers(folder: str, tests: Sequence[Test], path: str) -> bool:
    return path.startswith(folder) and all(test(path) for test in tests)


def _denials(lines: Sequence[list[str]]) -> Iterator[list[Test]]:
    """Yield what must hold for each line that turns visitors away, by the sections around it."""
    around: list[Test] = []
    is_open = any(" ".join(words).lower() == "allow from all" for words in lines)
    for line in map(" ".join, lines):
        if line.startswith("</"):
            del around[-1:]
        elif line.startswith("<"):
            kind, _, argument = line[1:].removesuffix(">").partition(" ")
            around.append(_section(kind.lower(), argument.strip()))
        elif _DENIAL.match(line) or (line.lower() == "order allow,deny" and not is_open):
            # `Require expr` names those who may pass, so a path that it excepts is the guarded one.
            yield [*around, *([_named_in(line)] if _excepts_a_path(line) else ())]


def _section(kind: str, argument: str) -> Test:
    if kind in ("files", "filesmatch"):
        is_regex = kind == "filesmatch" or argument.startswith("~")
        name = _search(argument.lstrip("~ ") if is_regex else f"^{translate(argument)}")
        return lambda path: name(posixpath.basename(path))
    if kind in ("if", "elseif") and _OF_THE_PATH.search(argument):
        return (lambda _: True) if _excepts_a_path(argument) else _named_in(argument)
    applies = not kind.startswith("limit") or ("GET" in argument.split()) == (kind == "limit")
    return lambda _: applies


def _excepts_a_path(expression: str) -> bool:
    return re.search(rf"(?:{_OF_THE_PATH.pattern})\}}\s*![~=]", expression) is not None


def _named_in(expression: str) -> Test:
    found = _OPERAND.findall(expression)
    tests = [_search(regex or f"^{translate(glob)}", expression) for *_, regex, glob in found]
    return lambda path: any(test(path) for test in tests)


def _refusals(lines: Sequence[list[str]], folder: str) -> Iterator[Test]:
    """Yield the tests of the lines that name a path themselves."""
    access = [e for e in lines if e[0].lower() in ("require", "allow", "deny", "header")]
    variables = set(re.findall(r"\w+", " ".join(word for words in access for word in words[1:])))
    conditions: list[tuple[str, str]] = []
    for line in lines:
        directive, words = line[0].lower(), [*line[1:], "", ""]
        is_forbidding = _FORBIDDING.match(" ".join(line))
        if directive.startswith("setenvif") and words[0].lower() == "request_uri":
            if not variables.isdisjoint(each.lstrip("!").partition("=")[0] for each in words[2:]):
                yield _search(words[1])
        elif directive == "rewritecond":
            conditions.append((words[0], words[1]))
        elif directive == "rewriterule":
            # A rule against hotlinking keeps nothing from the site's own visitors.
            if is_forbidding and not any("REFERER" in name for name, _ in conditions):
                yield from (_search(e, name) for name, e in conditions if _OF_THE_PATH.search(name))
                yield _search(_below(folder, words[0]))
            conditions = []
        elif is_forbidding:
            yield _search(words[1] if directive == "redirectmatch" else f"^{re.escape(words[1])}")


def _below(folder: str, pattern: str) -> str:
    """Make a pattern for what follows a folder into one for the whole path."""
    return re.escape(folder) + (f"(?:{pattern[1:]})" if pattern[:1] == "^" else f".*(?:{pattern})")


def _search(pattern: str, subject: str = "") -> Test:
    """With THE_REQUEST in its `subject`, a pattern is for the whole line of a request."""
    form = "GET {} HTTP/1.1" if "THE_REQUEST" in subject else "{}"
    try:
        search = re.compile(pattern, re.IGNORECASE).search
    except re.error:
        return lambda _: False
    return lambda path: search(form.format(path))
