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
_DENYING_ORDERS = ("order allow,deny", "order mutual-failure")
_FORBIDDING = re.compile(
    r"(?i)^(?:rewriterule\s.*[\[,](?:f|forbidden|r=40[134])[,\]]|redirect\w*\s+40[134]\s)"
)
_LOGIN = re.compile(r"(?i)Require (?!all |ip |host |local|env |expr |method )")
_PATH_TEST = re.compile(
    r"""%\{(?P<subject>REQUEST_URI|REQUEST_FILENAME|THE_REQUEST)\}\s*(?P<operator>[=!~]+|-?\w+)\s*
    (?: (?:m|(?=/))(?P<mark>\W)(?P<regex>.+?)(?P=mark)(?!\w\w) | (?P<paths>\{.*?\}|'.*?') )""",
    re.VERBOSE | re.IGNORECASE,
)
_NEGATION = re.compile(r"!|(?<![^\s(])not[\s(]")
_TOKEN = re.compile(r"'.*?'|[=!]~\s*m?([^\w\s]).+?\1|\w+|\S")
"""Of an expression. A string or a pattern is one."""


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
        if line.startswith("</"):
            closed = around.pop() if around else ""
        elif line.lower() == "<else>":
            around.append(f"Else {closed}")
        elif line.startswith("<"):
            around.append(line[1:].removesuffix(">").strip())
        elif line.lower().startswith("require not ") or "requirenone" in map(str.lower, around):
            if refused := _any_path(line):
                yield [*(_section(each, line) for each in around), refused]
        elif _DENIAL.match(line) or (line.lower() in _DENYING_ORDERS and not is_open):
            sections = [_section(each, line) for each in around]
            # `Require expr` names those who may pass, so a path that it excepts is the guarded one.
            if excepted := _any_path(line, is_excepted=True):
                yield [*sections, excepted]
            if not excepted or _asks_more_than_a_path(line):
                yield sections


def _asks_more_than_a_path(expression: str) -> bool:
    """Whether some condition that must hold names no path, such as one on the visitor's address."""
    conditions = re.split(r"&&|\sand\s", expression)
    return "||" not in expression and not all(map(_PATH_TEST.search, conditions))


def _section(heading: str, denial: str) -> Test:
    name, _, argument = heading.partition(" ")
    kind = name.lower()
    if kind in ("files", "filesmatch"):
        is_regex = kind == "filesmatch" or argument.startswith("~ ")
        matches = _search(argument.removeprefix("~ ") if is_regex else f"^{translate(argument)}")
        return lambda path: matches(posixpath.basename(path))
    if kind in ("if", "elseif", "else"):
        is_for_most = kind == "else" or _NEGATION.search(argument) or _LOGIN.match(denial)
        return _any_path(argument, is_excepted=kind == "else") or (lambda _: is_for_most)
    names_get = not {"GET", "HEAD"}.isdisjoint(argument.split())  # which are one to Apache
    applies = not kind.startswith("limit") or names_get == (kind == "limit")
    return lambda _: applies


def _any_path(expression: str, *, is_excepted: bool = False) -> Test | None:
    """Match the paths that an expression asks for, or else those that it excepts."""
    tests = []
    for found in _PATH_TEST.finditer(expression):
        globs = (f"^{translate(each)}" for each in re.findall("'(.*?)'", found["paths"] or ""))
        is_negated = _is_negated(expression[: found.start()]) != found["operator"].startswith("!")
        if is_negated == is_excepted:
            tests += [_search(e, found["subject"]) for e in filter(None, [found["regex"], *globs])]
    return (lambda path: any(test(path) for test in tests)) if tests else None


def _is_negated(start: str) -> bool:
    """Whether a `!` turns around the test that follows the start of an expression."""
    groups, is_negated = [False], False
    for token in (found[0] for found in _TOKEN.finditer(start)):
        if token == "(":
            groups.append(is_negated)
        elif token == ")":
            groups = groups[:-1] or groups
        is_negated = not is_negated if token in ("!", "not") else groups[-1]
    return is_negated


def _refusals(lines: Sequence[list[str]], folder: str) -> Iterator[Test]:
    """Yield the tests of the lines that name a path themselves."""
    variables = _access_words(lines)
    conditions: list[tuple[str, str]] = []
    for line in lines:
        directive, words = line[0].lower(), [*line[1:], "", ""]
        is_forbidding = _FORBIDDING.match(" ".join(line))
        if directive.startswith("setenvif") and words[0].lower() == "request_uri":
            if any(each.lower().lstrip("!").partition("=")[0] in variables for each in words[2:]):
                yield _search(words[1])
        elif directive == "rewritecond":
            conditions.append((words[0], words[1]))
        elif directive == "rewriterule":
            # A rule against hotlinking keeps nothing from the site's own visitors.
            if is_forbidding and not any("REFERER" in name for name, _ in conditions):
                own = (e for e in conditions if "REQUEST_URI" in e[0] or "THE_REQUEST" in e[0])
                yield from (_search(pattern, subject) for subject, pattern in own)
                yield _search(_below(folder, words[0]))
            conditions = []
        elif is_forbidding:
            yield _search(words[1] if directive == "redirectmatch" else f"^{re.escape(words[1])}")


def _access_words(lines: Sequence[list[str]]) -> set[str]:
    """Collect the words of the lines that may grant or deny by a variable."""
    kinds = ("require ", "allow ", "deny ", "<if ", "rewritecond %{env:")
    texts = (" ".join(words).lower() for words in lines)
    access = (each for each in texts if each.startswith(kinds) or _DENIAL.match(each))
    return {word for each in access for word in re.findall(r"[\w-]+", each)}


def _below(folder: str, pattern: str) -> str:
    """Make a pattern for what follows a folder into one for the whole path."""
    return re.escape(folder) + (f"(?:{pattern[1:]})" if pattern[:1] == "^" else f".*(?:{pattern})")


def _search(pattern: str, subject: str = "") -> Test:
    """With THE_REQUEST in its `subject`, a pattern is for the whole line of a request."""
    form = "GET {} HTTP/1.1" if "THE_REQUEST" in subject.upper() else "{}"
    try:
        search = re.compile(pattern, re.IGNORECASE).search
    except re.error:
        return lambda _: False
    return lambda path: search(form.format(path))
