"""Reads nginx's `map` blocks, or a file to include: of `key value;`, or of `rewrite` lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.importing.formats import rule_lines
from urlhygiene.importing.rows import GONE, Fault, Row, is_pattern, tree_row, unescaped

# A quote ends with its line, so that one that is left open spoils no other.
_TOKEN = re.compile(
    r"""
    \#.* | (?P<mark>[;{}\n])
    | "(?P<double>(?:[^"\\\n]|\\.)*)" | '(?P<single>(?:[^'\\\n]|\\.)*)'
    | (?P<bare>(?:\\.|\{[\w,]+\}|[^\s;{])+)
    """,
    re.VERBOSE,
)
_BLOCK = re.compile(
    r"^[ \t]*(map\s+\S+\s+\$\w+|server|http|location[ \t][^\n{]+)\s*\{", re.MULTILINE
)
_ENTRY = re.compile(
    r"""("[/~][^"]*"|'[/~][^']*'|[/~][^\s;]*(?<!,)|default)\s+("[^"]*"|'[^']*'|[^\s;]+)\s*;"""
)
_BY_URL = re.compile(r"\$\{?(request_|document_)?uri\b")
_SAME_REQUEST = re.compile(
    r"^(\$scheme|https?)://\$(http_host|host|server_name)|(\$is_args\$args|\?\$args)(?=#|$)"
)
_LITERAL = r"((?:\\[^A-Za-z0-9]|[^][\\^$*+?(){}|])+)"
_EXACT = re.compile(rf"~\*?\^{_LITERAL}(?:(?<=/)\?|\(/\)\?|\(/\?\)|\(\?:/\)\?)?(?:\$|\\z)")
_TREE = re.compile(rf"~\*?\^{_LITERAL}(?<=/)(?:\((?:\?P?<(\w+)>)?\.[*+]\)\$?|\.[*+]\$?)?")
_NO_URL = "has no URL as its value; write one such as /new/page/, or 410"
_NO_MAP = "is a redirect outside a map, which is not read; keep it on the host, or put it in a map"


class Statement(NamedTuple):
    line: int
    words: list[str]
    block: tuple[str, ...]
    """The words that opened the block around it, if any."""


def recognises(text: str, name: str) -> bool:
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]
    entries = sum(bool(_ENTRY.match(line)) or line.startswith("rewrite ") for line in lines)
    return entries * 2 >= len(lines) > 0 or _BLOCK.search(text) is not None


def read(text: str, name: str) -> Iterator[Row]:
    statements = list(_parse(text))
    variables = {each.block[2] for each in statements if _is_in_map(each)}
    others = [each for each in statements if not _is_in_map(each)]
    locations = {variable: _location(variable, others) for variable in variables}
    is_bare = not any(each.block for each in statements)
    for statement in statements:
        line, words, block = statement
        if _is_in_map(statement):
            yield from _entry(statement, block[1], locations[block[2]])
        elif is_bare and words[0] == "rewrite":
            yield _rewrite(line, words)
        elif is_bare or urls.is_url(words[0]):
            yield from _entry(statement, "$uri", "{}")
        elif _is_redirect(words) and not variables.intersection(_variables(words)):
            yield Row(line, " ".join(words), fault=_NO_MAP)


def _parse(text: str) -> Iterator[Statement]:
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


def _is_in_map(statement: Statement) -> bool:
    return len(statement.block) == 3 and statement.block[0] == "map"


def _variables(words: Sequence[str]) -> list[str]:
    return [f"${name}" for word in words for name in re.findall(r"\$\{?(\w+)", word)]


def _is_redirect(words: Sequence[str]) -> bool:
    is_return = words[0] == "return" and re.fullmatch(r"30\d|410", "".join(words[1:2]))
    return bool(is_return) or (words[0] == "rewrite" and words[-1] in ("permanent", "redirect"))


def _location(variable: str, statements: Sequence[Statement]) -> str | None:
    """Where a map's value sends a visitor, with `{}` for the value.

    None if the file uses the variable, but for no permanent redirect.
    """
    uses = [each.words for each in statements if variable in _variables(each.words)]
    for words in uses:
        if _is_redirect(words) and words[2:] and {"301", "308", "permanent"} & set(words):
            location = words[2].removesuffix("?")
            return re.sub(rf"\$\{{?{re.escape(variable[1:])}\b\}}?", "{}", location)
    return None if uses else "{}"


def _entry(statement: Statement, source: str, location: str | None) -> Iterator[Row]:
    line, (key, *values), _ = statement
    if key in ("hostnames", "volatile") or values in ([""], ["0"]):
        return
    if key == "include":
        yield Row(line, " ".join(values), fault="is another file; import it too")
    elif len(values) != 1:
        yield from (row._replace(line=line) for row in rule_lines.read(" ".join([key, *values])))
    else:
        value = _SAME_REQUEST.sub("", values[0])
        new = GONE if value == "410" else _SAME_REQUEST.sub("", location or "{}")
        new = new.replace("{}", value)
        leads_somewhere = urls.is_url(new) or new == GONE
        if not _BY_URL.search(source) or location is None or key == "default":
            if not leads_somewhere:  # most such maps have nothing to do with redirects
                return
            fault = Fault.CONDITIONAL if location else Fault.NOT_PERMANENT
            yield Row(line, key, fault=Fault.PATTERN if key == "default" else fault)
        elif leads_somewhere:
            yield _row(line, key, new)
        else:
            yield Row(line, key, fault=Fault.PATTERN if "$" in new else _NO_URL)


def _rewrite(line: int, words: Sequence[str]) -> Row:
    match words:
        case [_, pattern, new, "permanent"]:
            return _row(line, f"~{pattern}", _SAME_REQUEST.sub("", new).removesuffix("?"))
    return Row(line, " ".join(words), fault=Fault.NOT_PERMANENT)


def _row(line: int, key: str, new: str) -> Row:
    if tree := _TREE.fullmatch(key):
        tail = rf"\$\{{?(?:1|{tree[2] or 1})\}}?"
        return tree_row(line, key, unescaped(tree[1]), new, tail)
    exact = _EXACT.fullmatch(key)
    old = unescaped(exact[1]) if exact else key
    if is_pattern(old, new) or "$" in new:
        return Row(line, key, fault=Fault.PATTERN)
    if not urls.is_url(old) and not re.match(r"[\w-]+(\.[\w-]+)+/", old):
        return Row(line, key, fault=Fault.NOT_A_URL)
    return Row(line, old, new)
