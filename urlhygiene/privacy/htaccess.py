"""The paths that an `.htaccess` forbids, asks a password for, or keeps from crawlers."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import translate
from functools import partial

from urlhygiene.hosts.apache.syntax import directives, prefix_pattern
from urlhygiene.privacy.conditions import Condition, Test, Visitors, names_a_path, search

_DENIAL = re.compile(
    r"(?i)Require (?!all granted|not )|Deny from (?:all|env=!)|Header .*X-Robots-Tag.*noindex"
)
"""Shutting out a few addresses or bots makes no page private."""
_DENYING_ORDERS = ("order allow,deny", "order mutual-failure")
_FORBIDDING = re.compile(
    r"(?i)^(?:rewriterule\s.*[\[,](?:f|forbidden|r=40[134])[,\]]|redirect\w*\s+40[134]\s)"
)
_OF_THE_PATH = re.compile("REQUEST_URI|THE_REQUEST")
_LOGIN = re.compile(r"(?i)Require (?!all |ip |host |local|env |expr |method )")


def rules(text: str, folder: str) -> Iterator[Test]:
    """Yield a test for each rule of the file in a folder."""
    lines = [words for _, words in directives(text)]
    yield from (partial(_covers, folder, tests) for tests in _denials(lines))
    yield from _refusals(lines, folder)


def _covers(folder: str, tests: Sequence[Test], path: str) -> bool:
    return path.startswith(folder) and all(test(path) for test in tests)


def _denials(lines: Sequence[list[str]]) -> Iterator[list[Test]]:
    """Yield what must hold for each line that turns visitors away, by the sections around it."""
    around: list[str] = []
    closed = ""
    is_open = any(re.match(r"(?i)allow from (?:all|env=\w)", " ".join(words)) for words in lines)
    for line in map(" ".join, lines):
        expression = "".join(re.findall(r"(?i)^Require (?:not )?expr (.*)", line))
        if line.startswith("</"):
            closed = around.pop() if around else ""
        elif line.lower() == "<else>":
            around.append(f"Else {closed}")
        elif line.startswith("<"):
            around.append(line[1:].removesuffix(">").strip())
        elif line.lower().startswith("require not ") or "requirenone" in map(str.lower, around):
            if expression:
                yield [*(_section(each, line) for each in around), _shuts_out(expression)]
        elif _DENIAL.match(line) or (line.lower() in _DENYING_ORDERS and not is_open):
            # `Require expr` names those who may pass.
            refused = [_holds(f"!({expression})", Visitors.FEW)] if expression else []
            yield [*(_section(each, line) for each in around), *refused]


def _section(heading: str, denial: str) -> Test:
    name, _, argument = heading.partition(" ")
    kind = name.lower()
    if kind in ("files", "filesmatch"):
        is_regex = kind == "filesmatch" or argument.startswith("~ ")
        pattern = argument.removeprefix("~ ") if is_regex else f"^{translate(argument)}"
        matches = search(pattern, any_case=False)
        return lambda path: matches(posixpath.basename(path))
    if kind == "else":
        return _holds(f"!({argument.partition(' ')[2]})", Visitors.FEW)
    if kind in ("if", "elseif"):
        return _holds(argument, Visitors.FEW) if _LOGIN.match(denial) else _shuts_out(argument)
    names_get = not {"GET", "HEAD"}.isdisjoint(argument.split())  # which are one to Apache
    applies = not kind.startswith("limit") or names_get == (kind == "limit")
    return lambda _: applies


def _shuts_out(expression: str) -> Test:
    """A denial for a few visitors, such as bots, counts only where it singles out a path."""
    return _holds(expression, Visitors.FEW if names_a_path(expression) else Visitors.MOST)


def _holds(expression: str, least: Visitors) -> Test:
    condition = Condition(expression)
    return lambda path: condition.holds_for(path) >= least


def _refusals(lines: Sequence[list[str]], folder: str) -> Iterator[Test]:
    """Yield the tests of the lines that name a path themselves."""
    variables = _access_words(lines)
    conditions: list[list[str]] = []
    for line in lines:
        directive, words = line[0].lower(), [*line[1:], "", ""]
        is_forbidding = _FORBIDDING.match(" ".join(line))
        if directive.startswith("setenvif") and words[0].lower() == "request_uri":
            if any(each.lower().lstrip("!").partition("=")[0] in variables for each in words[2:]):
                yield search(words[1])
        elif directive == "rewritecond":
            conditions.append(words)
        elif directive == "rewriterule":
            # A rule against hotlinking keeps nothing from the site's own visitors.
            if is_forbidding and not any("REFERER" in each[0] for each in conditions):
                yield partial(_covers, "", [search(_below(folder, words[0])), *_needs(conditions)])
            conditions = []
        elif is_forbidding:
            yield search(words[1] if directive == "redirectmatch" else prefix_pattern(words[1]))


def _needs(conditions: Sequence[list[str]]) -> Iterator[Test]:
    """Yield a test for each run of `RewriteCond` that `[OR]` joins, if it is about the request.

    One that also holds for some addresses or bots counts only by the path that it names.
    """
    run: list[list[str]] = []
    for words in conditions:
        run.append(words)
        if not re.search(r"(?i)\bor(?:next)?\b", words[2]):
            known = [each for each in run if _OF_THE_PATH.search(each[0])]
            if known or all("REQUEST_METHOD" in each[0] for each in run):
                yield partial(_any_holds, known or run)
            run = []


def _any_holds(conditions: Sequence[list[str]], path: str) -> bool:
    return any(
        bool(search(pattern.lstrip("!="), subject)(path)) != pattern.startswith("!")
        for subject, pattern, *_ in conditions
    )


def _access_words(lines: Sequence[list[str]]) -> set[str]:
    """Collect the words of the lines that may grant or deny by a variable."""
    kinds = ("require ", "allow ", "deny ", "<if ", "rewritecond %{env:")
    texts = (" ".join(words).lower() for words in lines)
    access = (each for each in texts if each.startswith(kinds) or _DENIAL.match(each))
    return {word for each in access for word in re.findall(r"[\w-]+", each)}


def _below(folder: str, pattern: str) -> str:
    """Make a pattern for what follows a folder into one for the whole path."""
    return re.escape(folder) + (f"(?:{pattern[1:]})" if pattern[:1] == "^" else f".*(?:{pattern})")
