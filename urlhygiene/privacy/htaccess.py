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
_IS_PLAIN = re.compile(r"%\{REQUEST_(?:URI|METHOD)\} (?!-)(?:[\w/.^$|*+=)?-]|\((?!\?)|\\\W)+")
"""A condition on the path or the method, with a regex that Python is sure to read alike."""
_LOGIN = re.compile(r"(?i)Require (?!all |ip |host |local|env |expr |method )")


def rules(text: str, folder: str, base: str) -> Iterator[Test]:
    """Yield a test for each rule of the file in a folder. `base` is the site's sub-path."""
    lines = [words for _, words in directives(text)]
    yield from (partial(_covers, folder, tests) for tests in _denials(lines))
    yield from _refusals(lines, folder, base)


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


def _refusals(lines: Sequence[list[str]], folder: str, base: str) -> Iterator[Test]:
    """Yield the tests of the lines that name a path themselves."""
    variables = _access_words(lines)
    conditions: list[list[str]] = []
    for line in lines:
        directive, words = line[0].lower(), [*line[1:], "", ""]
        is_forbidding = _FORBIDDING.match(" ".join(line))
        if directive.startswith("setenvif") and words[0].lower() == "request_uri":
            if any(each.lower().lstrip("!").partition("=")[0] in variables for each in words[2:]):
                yield search(words[1], any_case=directive.endswith("nocase"))
        elif directive == "rewritecond":
            conditions.append(words)
        elif directive == "rewriterule":
            # A rule against hotlinking keeps nothing from the site's own visitors.
            if is_forbidding and not any("REFERER" in each[0] for each in conditions):
                yield from _forbidden(words, conditions, folder, base)
            conditions = []
        elif is_forbidding:
            pattern = words[1] if directive == "redirectmatch" else prefix_pattern(words[1])
            yield search(pattern, any_case=False)


def _forbidden(
    rule: Sequence[str], conditions: Sequence[list[str]], folder: str, base: str
) -> Iterator[Test]:
    """Yield the paths that a `RewriteRule` singles out, by itself or by a `RewriteCond`."""
    pattern, _, flags, *_ = rule
    matches = search(pattern.removeprefix("!"), any_case=_ignores_case(flags))

    def takes(path: str) -> bool:
        is_match = bool(matches(path.removeprefix(folder)))
        return path.startswith(folder) and is_match != pattern.startswith("!")

    def forbids(is_named: Test, path: str) -> bool:
        asked = (each for each in (path, base + path) if not _is_ruled_out(conditions, each))
        return takes(path) and any(map(is_named, asked))

    if not takes("/"):
        yield partial(forbids, bool)
    for subject, regex, flags, *_ in conditions:
        if "REQUEST_URI" in subject or "THE_REQUEST" in subject:
            yield partial(forbids, search(regex, subject, any_case=_ignores_case(flags)))


def _is_ruled_out(conditions: Sequence[list[str]], path: str) -> bool:
    """Whether a condition that the rule needs is sure to fail for each visitor of a path."""
    is_needed = True
    for subject, test, flags, *_ in conditions:
        is_alternative, regex = "OR" in flags.upper(), test.removeprefix("!")
        if is_needed and not is_alternative and _IS_PLAIN.fullmatch(f"{subject} {regex}"):
            regex = f"^{re.escape(regex[1:])}$" if regex.startswith("=") else regex
            matches = search(regex, subject, any_case=_ignores_case(flags))
            if bool(matches(path)) == test.startswith("!"):
                return True
        is_needed = not is_alternative
    return False


def _ignores_case(flags: str) -> bool:
    return bool(re.search("(?i)nc|nocase", flags))


def _access_words(lines: Sequence[list[str]]) -> set[str]:
    """Collect the words of the lines that may grant or deny by a variable."""
    kinds = ("require ", "allow ", "deny ", "<if ", "rewritecond %{env:")
    texts = (" ".join(words).lower() for words in lines)
    access = (each for each in texts if each.startswith(kinds) or _DENIAL.match(each))
    return {word for each in access for word in re.findall(r"[\w-]+", each)}
