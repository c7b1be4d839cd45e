"""A site's redirects as mod_alias's, which unlike mod_rewrite's cancel no rule of another folder.

Each tests the request as it came, so that no rewrite can send it round in a circle or hide it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts import patterns
from urlhygiene.hosts.apache.syntax import (
    KeyedRule,
    can_reach,
    fits,
    matches,
    redirect,
    section,
    tables,
)
from urlhygiene.hosts.host import Deployment
from urlhygiene.hosts.patterns import ANYTHING_BELOW, END, raw_path, spelled
from urlhygiene.redirects.model import Redirect, Wildcard
from urlhygiene.support.values import replace

_FEWEST_FOR_A_TABLE = 20
"""Fewer rules than this cost next to nothing, and are easier to read one by one."""
_DEEPEST_KEY = 50
"""A regex that counts very many segments is too large to compile."""
_LONGEST_NAME = 255
_NO_QUERY, _SAME_QUERY = "?", "?%{QUERY_STRING}"


class _Shape(NamedTuple):
    """What the rules of one table share."""

    capture: str
    query: str
    is_gone: bool


class _Batch:
    """Rules of which a request matches one at most, so that their order is free."""

    def __init__(self) -> None:
        self.single: list[str] = []
        self.alike: dict[_Shape, dict[KeyedRule, list[str]]] = defaultdict(dict)

    def lines(self, whole: str) -> Iterator[str]:
        yield from self.single
        for shape, rules in self.alike.items():
            if len(rules) < _FEWEST_FOR_A_TABLE:
                yield from (line for lines in rules.values() for line in lines)
            else:
                yield "<IfModule mod_setenvif.c>"
                yield from tables(rules, shape.capture, whole, shape.query)
                yield "</IfModule>"


class Translation:
    def __init__(self, deployment: Deployment, is_theirs: Callable[[str], bool]) -> None:
        """`is_theirs` tells whether a rule of the user's answers a path from the site's root."""
        self._deployment, self._is_theirs = deployment, is_theirs
        self._base = deployment.site.url.base
        self.unfit: dict[str, None] = {}
        """The old URLs that got no rule."""
        self._trees: list[str] = []
        self._batches: dict[tuple[int, int], _Batch] = defaultdict(_Batch)
        """By how much their rules say of a request: the path or its depth, and parameters."""
        rooted = replace(deployment.redirects, outside=None).from_root(self._base)
        self._moved = [each.prefix for each in rooted.wildcards if each.keep_tail]
        for each in rooted.exact:
            self._add_exact(each)
        for wildcard in rooted.wildcards:
            self._add_wildcard(wildcard)
        whole = self._request(r"([^?\s]*)", END)
        lines = [e for _, batch in sorted(self._batches.items()) for e in batch.lines(whole)]
        # The request comes by again for an error page.
        is_first = "%{reqenv:REDIRECT_STATUS} !~ m#^[345]#"
        self.lines = [*self._trees, *(section([is_first], *lines) if lines else ())]

    def _request(self, path: str, end: str) -> str:
        """Return a condition for a path of the site, with or without the site's sub-path."""
        base = f"(?:{raw_path(urls.decode(self._base))}(?=[/?\\s]))?+" if self._base else ""
        rest = end.replace(END, r"[?\s]")
        return matches("THE_REQUEST", rf"^\S+ (?:https?://[^/\s]+)?{base}{path}{rest}")

    def _add_exact(self, each: Redirect) -> None:
        pairs = urls.parameters(each.query) if each.query else []
        paths = [
            inner
            for path in each.paths
            if not self._is_theirs(inner := path[len(self._base) :] or "/")
            if pairs or not self._deployment.may_be_live(path)
        ]
        if not pairs and self._deployment.may_be_live(each.paths[0]):
            self.unfit[each.old[len(self._base) :]] = None
        parameters = [
            matches("QUERY_STRING", rf"(?:^|&){patterns.raw_parameter(*pair)}(?:&|\z)")
            for pair in pairs
        ]
        for start, end in spelled(paths) if paths else ():
            conditions = [self._request(raw_path(start), end), *parameters]
            if pairs:
                name, key = pairs[0]
                picker = rf"(?:^|&){patterns.raw_word(name)}=([^&+]*)(?:&|\z)"
                capture = f"{conditions[0]} && {matches('QUERY_STRING', picker)}"
                is_simple = len(pairs) == 1 and len(capture) < 1000 and key and urls.is_plain(key)
            else:
                key, capture = start, self._request(r"([^?\s]*?)", end)
                is_simple = end == END or not start.endswith(("/", urls.INDEX))
            rank, query = (_DEEPEST_KEY + 1, len(pairs)), _NO_QUERY if pairs else ""
            capture = capture if is_simple else ""
            self._add(each.old, each.target, rank, conditions, query, capture, key)

    def _add_wildcard(self, wildcard: Wildcard) -> None:
        name, inner = f"{wildcard.prefix}*", wildcard.prefix[len(self._base) :]
        start = urls.decode(inner).removesuffix("/")
        depth = min(start.count("/"), _DEEPEST_KEY)
        if self._is_theirs(inner) or self._deployment.may_hold_live(wildcard.prefix):
            return
        if wildcard.keep_tail:
            self._add_tree(wildcard, start, depth)
            return
        spared = [urls.decode(path[len(self._base) :]) for path in wildcard.spared]
        conditions = [
            self._request(raw_path(start), ANYTHING_BELOW),
            *(f"!({self._request(raw_path(path), END)})" for path in spared),
            *self._outside_trees_below(wildcard),
        ]
        capture = ""
        if depth < _DEEPEST_KEY and len(conditions) == 1 + len(spared):
            capture = self._request(rf"((?:/[^/?\s]*+){{{depth}}})", ANYTHING_BELOW)
        self._add(name, wildcard.target, (depth, 0), conditions, "", capture, start, spared)

    def _outside_trees_below(self, wildcard: Wildcard) -> Iterator[str]:
        """Yield conditions that leave out deeper trees, as an `<If>` outranks their `Redirect`."""
        for prefix in self._moved:
            if prefix.startswith(wildcard.prefix):
                start = raw_path(urls.decode(prefix[len(self._base) :]).removesuffix("/"))
                yield f"!({self._request(start, ANYTHING_BELOW)})"

    def _add_tree(self, wildcard: Wildcard, start: str, depth: int) -> None:
        """Add a plain `Redirect`, which carries the rest of the path over and encodes it."""
        assert wildcard.target
        name, folder = f"{wildcard.prefix}*", urls.decode(wildcard.prefix)
        is_clear = not f"{self._base}/".startswith(f"{start}/") and self._base
        sources = [folder, f"{start}/"] if is_clear else [folder]
        lines = [f'Redirect 301 "{each}" "{urls.encode(wildcard.target)}"' for each in sources]
        if fits(lines) and not {*'"\\$'} & {*folder} and folder.isprintable():
            self._trees += lines
            self._add(name, wildcard.target, (depth, 0), [self._request(raw_path(start), END)])
        else:
            self.unfit[name[len(self._base) :]] = None

    def _add(
        self,
        old: str,
        target: str | None,
        rank: tuple[int, int],
        conditions: Sequence[str],
        query: str = "",
        capture: str = "",
        key: str = "",
        spared: Sequence[str] = (),
    ) -> None:
        """Add a rule. If `capture` is a condition that finds its `key`, it may go into a table."""
        lines = section(conditions, redirect(target, query))
        if not query and "#" in (target or ""):  # Apache would put the query after the fragment
            lines += section([*conditions, "-n %{QUERY_STRING}"], redirect(target, _SAME_QUERY))
        names = urls.decode(urls.split(old)[0]).encode(errors="surrogateescape").split(b"/")
        row = KeyedRule(key, urls.decode(target or ""), tuple(spared))
        # Apache refuses a name that no file could have before it reads any rule.
        if max(map(len, names)) > _LONGEST_NAME or not (fits(lines) and can_reach(target)):
            self.unfit[old[len(self._base) :]] = None
        elif capture and row.is_plain:
            self._batches[rank].alike[_Shape(capture, query, target is None)][row] = lines
        else:
            self._batches[rank].single += lines
