"""nginx's two includes: `maps.conf` decides the answer to a request, and `server.conf` gives it.

`Location` is made of our own encoded text and of raw parts of the request line. The decoded
`$uri` never gets there, as that would allow header injection and open redirects.
"""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.hosts import patterns
from urlhygiene.hosts.host import SIGNATURE, Ability, Deployment, Host, OwnFolder
from urlhygiene.hosts.nginx.syntax import MapEntry, block, table
from urlhygiene.hosts.patterns import END, spelled
from urlhygiene.redirects.model import Redirect, Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind
from urlhygiene.site.parameters import JUNK_PATTERN
from urlhygiene.support.schema import Name

# Variables. The NUL becomes an id for the site. A name of over 14 characters fills most of a
# bucket of nginx's `variables_hash`, which then warns that it needs tuning.
_NAME = "uh_\0"
_PATH, _QUERY, _FOLDER, _TREE, _TAIL = (f"{_NAME}_{letter}" for letter in "pqftr")
_CASE, _KEPT, _ARGS, _IF_JUNK, _FILE = (f"{_NAME}_{letter}" for letter in "ckajl")
_MAPS_FILE, _SERVER_FILE = "maps.conf", "server.conf"
_GONE = "410"
_YIELD = f"""\
# Behind a proxy that takes the sub-path off, an old URL can be that of a live file.
if (-f $document_root${_FILE}) {{
    set ${_NAME} "";
}}
"""
_ANSWER = f"""\
if (${_NAME} = {_GONE}) {{
    # Cleared, so that the request for an error_page is not refused as well.
    set ${_NAME} "";
    return 410;
}}
if (${_NAME}) {{
    return 301 ${_NAME};
}}
"""


class Nginx(OwnFolder, frozen=True):
    """The includes for nginx."""

    dir: Name = "nginx-redirects"
    normalize: bool = False


def write(deployment: Deployment, options: Nginx) -> Iterable[str]:
    base = deployment.site.url.base
    maps = _Maps(deployment.redirects, deployment.catalog, base, options.normalize)
    blocks, server = list(maps.blocks()), _ANSWER
    if files := deployment.files_behind_a_proxy():
        entries = [MapEntry(urls.decode(path), END, file) for path, file in files.items()]
        blocks += table("$uri", _FILE, "", entries)
        server = _YIELD + server
    text = "\n".join([f"{SIGNATURE} Include this in the `http` block.\n", *blocks])
    server = f"{SIGNATURE} Include this in the site's `server` block.\n{server}"
    # Where two sites in one nginx share a variable, the last map silently wins. Names that come
    # from the content are shared only where that is harmless.
    site_id = blake2b(text.encode(), digest_size=4).hexdigest()
    texts = {_MAPS_FILE: text.replace("\0", site_id), _SERVER_FILE: server.replace("\0", site_id)}
    deployment.write_signed(options, texts, "nginx.dir")
    return []


def takes(redirect: Redirect, base: str) -> bool:
    """Whether the rule for a redirect is short enough for nginx to read."""
    try:
        list(_Maps(Redirects([redirect]), Catalog([], []), base, normalize=False).blocks())
    except UserError:
        return False
    return True


class _Maps:
    def __init__(self, redirects: Redirects, catalog: Catalog, base: str, normalize: bool):
        self.redirects, self.normalize = redirects.from_root(base), normalize
        self.catalog, self.base = catalog, base
        self.query = f"${{{_ARGS}}}" if normalize else "$is_args$args"

    def blocks(self) -> Iterator[str]:
        """Yield the tables from the last resort upwards. Each falls back on the one before it."""
        exact = [redirect for redirect in self.redirects.exact if not redirect.query]
        paths = [rule for redirect in exact for rule in self.path_rules(redirect)]
        queries = [rule for redirect in self.redirects.exact for rule in self.query_rules(redirect)]
        fallback = ""
        if trees := list(self.tree_rules()):
            yield block("$request_uri", _TREE, "", trees)
            fallback = f"${_TREE}"
        if folders := list(self.folder_rules()):
            yield from table("$uri", _FOLDER, fallback, folders)
            fallback = f"${_FOLDER}"
        if self.normalize:
            pages = list(self.page_rules())
            yield from _parameter_blocks()
            yield from table("$uri", _CASE, fallback, pages + paths, any_case=True)
            fallback = f"${_CASE}"
        paths += self.live_rules()
        yield from table("$uri", _PATH if queries else _NAME, fallback, paths)
        if queries:
            yield from table("$uri $args", _QUERY, f"${_PATH}", queries)
            yield block("$args", _NAME, f"${_PATH}", [("~.", f"${_QUERY}")])

    def path_rules(self, redirect: Redirect) -> Iterator[MapEntry]:
        value = _answer(redirect.target, self.query)
        for start, rest in spelled(redirect.paths):
            yield MapEntry(start, rest, value)

    def query_rules(self, redirect: Redirect) -> Iterator[MapEntry]:
        """Yield rules for a query, with a look-ahead for each parameter so any order matches."""
        pairs = urls.parameters(redirect.query) if redirect.query else []
        lookaheads = "".join(
            rf"(?=(?:\S*&)?{patterns.raw_parameter(*pair)}(?:&|\z))" for pair in pairs
        )
        for start, rest in spelled(redirect.paths) if pairs else ():
            rest = rf"{rest.removesuffix(END)} {lookaheads}\S*\z"
            yield MapEntry(start, rest, _answer(redirect.target, ""))

    def folder_rules(self) -> Iterator[MapEntry]:
        for wildcard in self.redirects.wildcards:
            value = f"${_TREE}" if wildcard.keep_tail else _answer(wildcard.target, self.query)
            start = urls.decode(wildcard.prefix).removesuffix("/")
            yield MapEntry(start, patterns.ANYTHING_BELOW, value)

    def tree_rules(self) -> Iterator[tuple[str, str]]:
        """Yield rules for moved trees. The raw tail cannot start with a slash of either kind."""
        for wildcard in self.redirects.wildcards:
            if wildcard.keep_tail:
                folder = patterns.raw_path(urls.decode(wildcard.prefix).removesuffix("/"))
                tail = f"(?<{_TAIL}>[^{patterns.NOT_IN_A_TAIL}]*)"
                value = _answer(wildcard.target, f"${{{_TAIL}}}{self.query}")
                yield rf"~^{folder}(?:/++|(?=\?|\z)){tail}(?:\?|\z)", value

    def page_rules(self) -> Iterator[MapEntry]:
        for page in sorted(self.catalog.pages, key=lambda page: page.url):
            if page.kind is not Kind.NOT_FOUND and page.url.isprintable():
                for start, rest in spelled(self.base + p for p in urls.spellings(page.url)):
                    yield MapEntry(start, rest, _answer(self.base + page.url, self.query))

    def live_rules(self) -> Iterator[MapEntry]:
        """Return rules for the live paths that a later table would otherwise catch."""
        spared = {path: "" for wildcard in self.redirects.wildcards for path in wildcard.spared}
        if self.normalize:
            caught = {urls.ignoring_html(self.base + page.url) for page in self.catalog.pages}
            caught.update(urls.ignoring_html(each.paths[0]) for each in self.redirects.exact)
            for path, file in self.catalog.file_at.items():
                if urls.ignoring_html(self.base + path) in caught:
                    is_page = file in self.catalog.page_of
                    spared[self.base + path] = f"${_IF_JUNK}" if is_page else ""
        return (MapEntry(urls.decode(path), END, spared[path]) for path in sorted(spared))


def _answer(target: str | None, query: str) -> str:
    return _GONE if target is None else patterns.location(target, query)


def _parameter_blocks() -> Iterator[str]:
    """Sets `_ARGS` to the query without session and tracking parameters."""
    junk = rf"{JUNK_PATTERN}(?:=[^&]*)?&"
    # One pass drops eight runs of them. A ninth is left to the next request.
    runs = rf"(?:{junk})*+((?:(?!{junk})[^&]*&)*+)" * 8
    yield block("$args&", _KEPT, "", [(f"~*^{runs}(.*)", "$1$2$3$4$5$6$7$8$9")])
    yield block(f"${_KEPT}", _ARGS, "", [(r"~^(.+)&\z", "?$1")])
    yield block("&$args&", _IF_JUNK, "", [(f"~*&{junk}", f"${_CASE}")])


HOST = Host(
    "nginx",
    write,
    files=(_MAPS_FILE, _SERVER_FILE),
    abilities=frozenset(Ability) - {Ability.HTML_AT_FOLDER},
    deploy_hint="{options.dir}/ for nginx",
    options=Nginx,
    is_default=True,
)
