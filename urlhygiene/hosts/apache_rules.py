"""A site's redirects as mod_rewrite's rules, for the `.htaccess` in the site's own folder.

Patterns see the decoded path from that folder. `Location` is made of our own encoded text and of
raw parts of the request line, as a decoded part would allow header injection.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts import patterns
from urlhygiene.hosts.apache_syntax import FOUND, KEY_CHARACTER, RewriteRule, is_row, tables, text
from urlhygiene.hosts.patterns import ANYTHING_BELOW, END, FOLDER_END, literal, spelled
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.values import replace

_MOVED, _GONE = "R=301,L,NE,NS", "G,NS"
_SEEN = "URLHYGIENE"
_FEWEST_FOR_A_TABLE = 50
"""Fewer rules than this cost next to nothing, and are easier to read on lines of their own."""
_DEEPEST_KEY = 50
"""A regex that counts very many segments is too large to compile."""
_LONGEST_NAME = 255


class _Shape(NamedTuple):
    """What the rules of one table share. It captures the key between `before` and `after`."""

    before: str
    key: str
    after: str
    flags: str
    path: str = ""
    """The pattern for the path, if the key comes from the query."""


class _Batch:
    """Rules of which a request matches one at most, so that their order is free."""

    def __init__(self) -> None:
        self.single: list[RewriteRule] = []
        self.alike: dict[_Shape, dict[str, RewriteRule]] = {}

    def add(self, rule: RewriteRule, shape: _Shape | None = None, key: str = "") -> None:
        if shape and is_row(key, rule.substitution):
            self.alike.setdefault(shape, {}).setdefault(key, rule)
        else:
            self.single.append(rule)

    def rules(self) -> Iterator[RewriteRule]:
        yield from self.single
        for shape, rules in self.alike.items():
            if len(rules) < _FEWEST_FOR_A_TABLE:
                yield from rules.values()
                continue
            moves = shape.flags.startswith(_MOVED)
            rows = ((key, rule.substitution * moves) for key, rule in rules.items())
            for guard, look_up in tables(rows, "%1" if shape.path else "$1"):
                capture = f"{shape.before}{guard}({shape.key}){shape.after}"
                first = (f"%{{QUERY_STRING}} {capture}",) if shape.path else ()
                to = FOUND if moves else "-"
                yield RewriteRule(shape.path or capture, to, shape.flags, (*first, look_up))


class Translation:
    def __init__(self, redirects: Redirects, catalog: Catalog, base: str) -> None:
        self.catalog, self.base = catalog, base
        self.too_long: dict[str, None] = {}
        """The old URLs that got no rule."""
        rooted = replace(redirects, outside=None).from_root(base)
        rules = [*self._exact(rooted.exact), *self._wild(rooted.wildcards)]
        # A request comes by again after a rewrite of the user's, or for an error page. Our rules
        # could then send `/page` round in a circle by way of `/page.html`.
        was_seen = f"%{{ENV:REDIRECT_{_SEEN}}} ."
        again = RewriteRule("^", "-", f"S={len(rules) + 1},E={_SEEN}:1", (was_seen,))
        self.rules = [again, RewriteRule("^", "-", f"E={_SEEN}:1"), *rules] if rules else []

    def _exact(self, redirects: Iterable[Redirect]) -> Iterator[RewriteRule]:
        """Those with the most parameters first."""
        batches: dict[int, _Batch] = {}
        for redirect in redirects:
            pairs = urls.parameters(redirect.query) if redirect.query else []
            batch = batches.setdefault(len(pairs), _Batch())
            for start, end in spelled(self._paths(redirect)):
                if pairs:
                    self._add_query(batch, redirect, _pattern(start, end), pairs)
                else:
                    self._add_path(batch, redirect, start, end)
        for size in sorted(batches, reverse=True):
            yield from batches[size].rules()

    def _paths(self, redirect: Redirect) -> Iterator[str]:
        """From the site's root. Beside a live `page.html`, MultiViews reads `/page/` as that."""
        paths = [path[len(self.base) :] or "/" for path in redirect.paths]
        yield from paths
        for folder, slash, name in (path.rpartition("/") for path in paths):
            if name in ("", urls.INDEX) and f"{folder}.html" in self.catalog.file_at:
                yield f"{folder}.html{slash}{name}"

    def _add_path(self, batch: _Batch, redirect: Redirect, start: str, end: str) -> None:
        # MultiViews turns a live `/page` into `/page.html` before any rule sees it.
        has_twin = start.endswith(".html") and urls.escape(start[:-5]) in self.catalog.file_at
        conditions = (r"%{THE_REQUEST} ^\S+\s+[^?\s]*\.html/?[?\s]",) * has_twin
        rules = _answers(_pattern(start, end), redirect.target, conditions)
        is_ambiguous = end != END and start.endswith(("/", urls.INDEX))
        is_simple = len(rules) == 1 and not has_twin and not is_ambiguous
        shape = _Shape("^", f"{KEY_CHARACTER}*?", end, rules[0].flags)
        for rule in self._if_possible(redirect.old, rules):
            batch.add(rule, shape if is_simple else None, start[1:])

    def _add_query(
        self, batch: _Batch, redirect: Redirect, pattern: str, pairs: list[tuple[str, str]]
    ) -> None:
        conditions = tuple(
            rf"%{{QUERY_STRING}} (?:^|&){patterns.raw_parameter(*pair)}(?:&|\z)" for pair in pairs
        )
        rule = RewriteRule(pattern, "-", _GONE, conditions)
        if redirect.target:
            target = text(urls.encode(redirect.target))
            rule = RewriteRule(pattern, target, f"{_MOVED},QSD", conditions)
        name, value = pairs[0]
        before = f"(?:^|&){patterns.raw_word(name)}="
        shape = _Shape(before, "[^;=&]*", r"(?:&|\z)", rule.flags, pattern)
        is_simple = len(pairs) == 1 and patterns.raw_word(value) == literal(value)
        if self._if_possible(redirect.old, [rule]):
            batch.add(rule, shape if is_simple and len(before) < 1000 else None, value)

    def _wild(self, wildcards: Iterable[Wildcard]) -> Iterator[RewriteRule]:
        """The deepest first, behind rules that take the live pages past them all."""
        batches: dict[int, _Batch] = {}
        spared: dict[str, RewriteRule] = {}
        for wildcard in wildcards:
            start = self._inside(wildcard.prefix).removesuffix("/")
            live = {
                path[1:]: RewriteRule(_pattern(path, END), "-", "S")
                for path in map(self._inside, wildcard.spared)
            }
            rules = self._folder_rules(wildcard, start)
            if self._if_possible(f"{wildcard.prefix}*", [*rules, *live.values()]):
                spared |= live
                depth = start.count("/")
                key = f"(?:[^;=/]*/){{{depth - 1}}}[^;=/]*"
                shape = _Shape("^", key, ANYTHING_BELOW, rules[0].flags)
                is_simple = len(rules) == 1 and not wildcard.keep_tail and depth <= _DEEPEST_KEY
                batch = batches.setdefault(depth, _Batch())
                for rule in rules:
                    batch.add(rule, shape if is_simple else None, start[1:])
        rules = [rule for depth in sorted(batches, reverse=True) for rule in batches[depth].rules()]
        batch = _Batch()
        for path, rule in spared.items():
            batch.add(rule, _Shape("^", f"{KEY_CHARACTER}*", END, rule.flags), path)
        skips = list(batch.rules())
        for number, rule in enumerate(skips, 1):
            yield rule._replace(flags=f"S={len(skips) - number + len(rules)}")
        yield from rules

    def _folder_rules(self, wildcard: Wildcard, start: str) -> list[RewriteRule]:
        pattern = _pattern(start, ANYTHING_BELOW)
        if not wildcard.keep_tail:
            return _answers(pattern, wildcard.target)
        # The tail comes from the raw request, and cannot start with a slash of either kind.
        folder = patterns.raw_path(urls.decode(wildcard.prefix).removesuffix("/"))
        tail = rf"(?:/++|(?=[?\s]))([^{patterns.NOT_IN_A_TAIL}]*)[?\s]"
        request = rf"%{{THE_REQUEST}} ^\S+\s+(?:https?://[^/\s]+)?{folder}{tail}"
        return _answers(pattern, wildcard.target, (request,), "%1")

    def _inside(self, path: str) -> str:
        return urls.decode(path[len(self.base) :])

    def _if_possible(self, old: str, rules: list[RewriteRule]) -> list[RewriteRule]:
        """Apache refuses a name that no file could have before it reads any rule."""
        names = urls.decode(urls.split(old)[0]).encode(errors="surrogateescape").split(b"/")
        if max(map(len, names)) <= _LONGEST_NAME and all(rule.fits for rule in rules):
            return rules
        self.too_long[old[len(self.base) :]] = None
        return []


def _pattern(start: str, end: str) -> str:
    """For a path from the site's root, whose first slash Apache leaves out."""
    if start:
        return f"^{literal(start[1:])}{end}"
    return r"^(?:index\.html)?\z" if end == FOLDER_END else "^"


def _answers(
    pattern: str, target: str | None, conditions: tuple[str, ...] = (), tail: str = ""
) -> list[RewriteRule]:
    """Apache passes the query on by itself, but would put it after a fragment."""
    if target is None:
        return [RewriteRule(pattern, "-", _GONE, conditions)]
    start, mark, fragment = text(urls.encode(target)).partition("#")
    plain = RewriteRule(pattern, start + tail + mark + fragment, _MOVED, conditions)
    if not mark or "?" in start:
        return [plain]
    with_query = f"{start}{tail}?%{{QUERY_STRING}}#{fragment}"
    return [RewriteRule(pattern, with_query, _MOVED, ("%{QUERY_STRING} .", *conditions)), plain]
