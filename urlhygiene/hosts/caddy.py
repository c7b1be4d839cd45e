"""Caddy's import: a chain of maps decides the answer to a request, and three handlers give it.

`redir` with a path would ignore case and drop the query. `Location` is made of our own encoded
text and of raw parts of the request, and never of the decoded path.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b

from urlhygiene import urls
from urlhygiene.hosts import patterns
from urlhygiene.hosts.host import SIGNATURE, Ability, Deployment, Host, OwnFolder
from urlhygiene.hosts.patterns import raw_path
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.support.schema import Name

FILE = "redirects.caddy"
NAME = "uh_\0"
"""The start of all our names. The NUL becomes an id for the site."""

_UNQUOTABLE = re.compile(r'[{}"\\`<]')
_URI = "{http.request.orig_uri}"
_PATH, _QUERY = "{http.request.orig_uri.path}", "{http.request.orig_uri.query}"
# A tree's tail comes from the raw request, and cannot start with a slash. Nor can it hold a brace:
# Caddy expands an answer once more, and would send `{env.SECRET}` to whoever asked for it.
_BARRED = rf"{patterns.NOT_IN_A_TAIL}\x7b\x7d"
_TAIL = rf"(?:/+([^/{_BARRED}][^{_BARRED}]*)?)?(?:\?|$)"
# An answer is one of these two words, or a URL after a sign that says if the query goes along.
_GONE, _LIVE = "gone", "live"
_WITH_QUERY, _AS_IT_IS = "+", "="
_UNLESS = "\1"
"""Stands for any further condition."""
_HEADER = f"{SIGNATURE} Import this at the top of the site's block.\n"
# The answer is worked out once, and before any rewrite. A bare `error` would come after the
# user's `handle` blocks.
_HANDLERS = rf"""map {_QUERY} {{{NAME}_query}} {{
	~^$ ""
	default "?{_QUERY}"
}}
vars {NAME} {{{NAME}_0}}
@{NAME}_with_query {{
	vars_regexp {NAME}_a {NAME} ^\{_WITH_QUERY}([^\x23]*)(.*){_UNLESS}
}}
redir @{NAME}_with_query {{re.{NAME}_a.1}}{{{NAME}_query}}{{re.{NAME}_a.2}} 301
@{NAME}_as_it_is {{
	vars_regexp {NAME}_b {NAME} ^{_AS_IT_IS}(.*){_UNLESS}
}}
redir @{NAME}_as_it_is {{re.{NAME}_b.1}} 301
@{NAME}_gone {{
	vars {NAME} {_GONE}{_UNLESS}
}}
handle @{NAME}_gone {{
	error 410
}}
"""


class Caddy(OwnFolder, frozen=True):
    """The file that Caddy imports."""

    dir: Name = "caddy-redirects"


class _Maps:
    """Caddy's `map` blocks, chained so that each falls back on the next.

    Caddy works a map out only when its placeholder is read, and tries the rows in turn. Comparing
    strings is much quicker than running regexes, so a part of the request is cut out and compared.
    """

    def __init__(self) -> None:
        self._parts: dict[tuple[str, str, str], str] = {}
        self._tables: dict[tuple[str, int], dict[str, str]] = {}

    def part(self, source: str, regex: str, result: str = "${1}") -> str:
        """Return a placeholder for what a regex captures in `source`. It is empty on no match."""
        name = f"{{{NAME}_part{len(self._parts)}}}"
        return self._parts.setdefault((source, regex, result), name)

    def add(self, source: str, key: str, answer: str, rank: int = 0) -> None:
        """Add a row to the table for a source and a rank. A key that starts with `~` is a regex.

        Tables are tried in order of first use. Caddy refuses a key twice, so the first stays.
        """
        self._tables.setdefault((source, rank), {}).setdefault(key, answer)

    def blocks(self, default: str) -> Iterator[str]:
        """Yield maps that set the placeholder `NAME_0` to the first matching row's answer."""
        for (source, regex, result), name in self._parts.items():
            yield _block(source, name, {f"~{regex}": result}, "")
        tables = self._tables or {("", 0): {}}
        names = [f"{{{NAME}_{number}}}" for number in range(len(tables))]
        names.append(default)
        for number, ((source, _), rows) in enumerate(tables.items()):
            yield _block(source, names[number], rows, names[number + 1])


def _block(source: str, name: str, rows: dict[str, str], default: str) -> str:
    lines = "".join(f'\t"{key}" "{value}"\n' for key, value in rows.items())
    return f'map "{source}" {name} {{\n{lines}\tdefault "{default}"\n}}\n'


def _is_key(text: str) -> bool:
    """Whether Caddy reads this decoded text back as it is. It expands `{$HOME}` even in quotes."""
    return bool(text) and text.isprintable() and not _UNQUOTABLE.search(text)


def write(deployment: Deployment, options: Caddy) -> Iterable[str]:
    text = render(deployment.redirects, deployment.site.url.base, deployment.files_behind_a_proxy())
    deployment.write_signed(options, {FILE: text}, "caddy.dir")
    return []


def render(redirects: Redirects, base: str, live: Mapping[str, str]) -> str:
    redirects, maps = redirects.from_root(base), _Maps()
    for redirect in redirects.exact:
        if redirect.query:
            _add_query(maps, redirect)
    for redirect in redirects.exact:
        if not redirect.query:
            _add_paths(maps, redirect.paths, _answer(redirect.target))
    for wildcard in redirects.wildcards:
        for path in wildcard.spared:
            _add_paths(maps, [path], _LIVE)
    for wildcard in sorted(redirects.wildcards, key=lambda each: -each.prefix.count("/")):
        _add_wildcard(maps, wildcard)
    files = {rf"~^{raw_path(urls.decode(path))}(?:\?|$)": file for path, file in live.items()}
    # Behind a proxy that takes the sub-path off, an old URL can be that of a live file.
    yielding = [_block(_URI, f"{{{NAME}_file}}", files, "")] if live else []
    handlers = _HANDLERS.replace(_UNLESS, f"\n\tnot file {{{NAME}_file}}" if live else "")
    text = "".join([_HEADER, *maps.blocks(_LIVE), *yielding, handlers])
    # With names of its own for each, one site block can import the files of several sites.
    return text.replace("\0", blake2b(f"{base}{text}".encode(), digest_size=4).hexdigest())


def _answer(target: str | None, *, keeps_query: bool = True, tail: str = "") -> str:
    if target is None:
        return _GONE
    location = patterns.location(target, tail)
    has_query = "?" in location.partition("#")[0]
    return (_WITH_QUERY if keeps_query and not has_query else _AS_IT_IS) + location


def _add_paths(maps: _Maps, paths: Iterable[str], answer: str) -> None:
    for start, end in patterns.spelled(paths):
        if not _is_key(start):
            maps.add(_URI, rf"~^{raw_path(start)}{end.removesuffix(patterns.END)}(?:\?|$)", answer)
        elif end == patterns.FOLDER_END and not start.endswith(("/", urls.INDEX)):
            stem = maps.part(_PATH, r"(?s)^(.*?)(?:/|/index\.html)?$")
            maps.add(stem, start, answer)
        else:
            for path in _written_out(start, end):
                maps.add(_PATH, path, answer)


def _written_out(start: str, end: str) -> Iterator[str]:
    yield start
    if end != patterns.END:
        yield f"{start}/"
    if end == patterns.FOLDER_END:
        yield f"{start}/{urls.INDEX}"


def _add_query(maps: _Maps, redirect: Redirect) -> None:
    """Add a rule with a query. Each parameter is picked out by itself, so any order matches."""
    pairs = urls.parameters(redirect.query)
    names = [name for name, _ in pairs]
    parts = []
    for name, value in pairs:
        wanted = patterns.raw_word(value) if names.count(name) > 1 else "[^&]*"
        picker = f"(?:^|&){patterns.raw_word(name)}(?:=({wanted}))?(?:&|$)"
        parts.append(maps.part(_QUERY, picker, "=${1}&"))
    source = "".join([*parts, maps.part(_URI, "^([^?]*)")])
    answer = _answer(redirect.target, keeps_query=False)
    values = "".join(f"={value}&" for _, value in pairs)
    raw_values = "".join(f"={patterns.raw_word(value)}&" for _, value in pairs)
    for start, end in patterns.spelled(redirect.paths):
        if "(" in (regex := raw_values + raw_path(start)):  # it has more than one raw form
            maps.add(source, f"~^{regex}{end}", answer)
        else:
            for path in filter(None, _written_out(start, end)):
                maps.add(source, values + path, answer)


def _add_wildcard(maps: _Maps, wildcard: Wildcard) -> None:
    folder = urls.decode(wildcard.prefix).removesuffix("/")
    depth = folder.count("/")
    if _is_key(folder) and not wildcard.keep_tail:
        start = maps.part(_PATH, f"^({'/[^/]*' * depth})")
        maps.add(start, folder, _answer(wildcard.target))
        return
    answer = _answer(wildcard.target, tail="${1}" if wildcard.keep_tail else "")
    maps.add(_URI, f"~^{raw_path(folder)}{_TAIL}", answer, rank=depth + 1)


HOST = Host(
    "caddy",
    write,
    files=(FILE,),
    abilities=frozenset(Ability) - {Ability.HTML_AT_FOLDER},
    deploy_hint="{options.dir}/ for Caddy",
    options=Caddy,
)
