"""Caddy's import: a chain of maps decides the answer to a request, and three handlers give it.

`redir` with a path would ignore case and drop the query. `Location` is made of our own encoded
text and of raw parts of the request, and never of the decoded path.
"""

from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b

from urlhygiene import urls
from urlhygiene.hosts import patterns, signed
from urlhygiene.hosts.caddy_syntax import NAME, Maps, Rows, block, is_key
from urlhygiene.hosts.host import Ability, Deployment, Host, OwnFolder
from urlhygiene.hosts.patterns import raw_path
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.support.schema import Name

FILE = "redirects.caddy"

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
_HEADER = f"{signed.SIGNATURE} Import this at the top of the site's block.\n"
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


def write(deployment: Deployment, options: Caddy) -> Iterable[str]:
    text = render(deployment.redirects, deployment.site.url.base, deployment.files_behind_a_proxy())
    signed.write(deployment.folder(options), {FILE: text}, "caddy.dir")
    return []


def render(redirects: Redirects, base: str, live: Mapping[str, str]) -> str:
    redirects, maps = redirects.from_root(base), Maps()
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
    files = Rows()
    for path, file in live.items():
        files.match(rf"{raw_path(urls.decode(path))}(?:\?|$)", file)
    # Behind a proxy that takes the sub-path off, an old URL can be that of a live file.
    yielding = [block(_URI, f"{{{NAME}_file}}", files.answers, "")] if live else []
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


def _add_paths(maps: Maps, paths: Iterable[str], answer: str) -> None:
    for start, end in patterns.spelled(paths):
        if not is_key(start):
            maps.table(_URI).match(raw_path(start) + end.removesuffix(r"\z") + r"(?:\?|$)", answer)
        elif end == patterns.FOLDER_END and not start.endswith(("/", urls.INDEX)):
            stem = maps.part(_PATH, r"(?s)^(.*?)(?:/|/index\.html)?$")
            maps.table(stem).equal(start, answer)
        else:
            for path in _written_out(start, end):
                maps.table(_PATH).equal(path, answer)


def _written_out(start: str, end: str) -> Iterator[str]:
    yield start
    if end != patterns.END:
        yield f"{start}/"
    if end == patterns.FOLDER_END:
        yield f"{start}/{urls.INDEX}"


def _add_query(maps: Maps, redirect: Redirect) -> None:
    """Add a rule with a query. Each parameter is picked out by itself, so any order matches."""
    pairs = urls.parameters(redirect.query)
    names = [name for name, _ in pairs]
    parts = []
    for name, value in pairs:
        wanted = patterns.raw_word(value) if names.count(name) > 1 else "[^&]*"
        picker = f"(?:^|&){patterns.raw_word(name)}(?:=({wanted}))?(?:&|$)"
        parts.append(maps.part(_QUERY, picker, "=${1}&"))
    rows = maps.table("".join([*parts, maps.part(_URI, "^([^?]*)")]))
    answer = _answer(redirect.target, keeps_query=False)
    values = "".join(f"={value}&" for _, value in pairs)
    raw_values = "".join(f"={patterns.raw_word(value)}&" for _, value in pairs)
    for start, end in patterns.spelled(redirect.paths):
        if "(" in (regex := raw_values + raw_path(start)):  # it has more than one raw form
            rows.match(regex + end, answer)
        else:
            for path in filter(None, _written_out(start, end)):
                rows.equal(values + path, answer)


def _add_wildcard(maps: Maps, wildcard: Wildcard) -> None:
    folder = urls.decode(wildcard.prefix).removesuffix("/")
    depth = folder.count("/")
    if is_key(folder) and not wildcard.keep_tail:
        start = maps.part(_PATH, f"^({'/[^/]*' * depth})")
        maps.table(start).equal(folder, _answer(wildcard.target))
        return
    answer = _answer(wildcard.target, tail="${1}" if wildcard.keep_tail else "")
    maps.table(_URI, rank=depth + 1).match(raw_path(folder) + _TAIL, answer)


HOST = Host(
    "caddy",
    write,
    files=(FILE,),
    abilities=frozenset(Ability) - {Ability.HTML_AT_FOLDER},
    deploy_hint="{options.dir}/ for Caddy",
    options=Caddy,
)
