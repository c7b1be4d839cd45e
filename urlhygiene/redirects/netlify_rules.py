"""Reads the Netlify rules that someone else wrote, in `_redirects` or `netlify.toml`."""

import re
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from urlhygiene import urls
from urlhygiene.support.files import read_if_present
from urlhygiene.support.git_process import nearest_file
from urlhygiene.urls import SiteUrl

_FIRST_CONFIGURED = sys.maxsize // 2


class NetlifyRule(NamedTuple):
    line: int
    source: str
    parameters: tuple[str, ...]
    target: str
    status: int
    forced: bool
    conditions: tuple[str, ...]
    """The countries, languages or roles that it is for, each as `Language=en,fr`."""

    @property
    def is_pattern(self) -> bool:
        return "*" in self.source or "/:" in self.source

    @property
    def is_for_all(self) -> bool:
        """Whether it holds for every request that has its path."""
        return not (self.parameters or self.conditions)

    @property
    def is_plain_redirect(self) -> bool:
        """Whether it redirects every request for one path."""
        return self.is_for_all and not self.is_pattern and self.status // 100 == 3

    @property
    def is_configured(self) -> bool:
        """Whether it stands in `netlify.toml`, which is read after all of `_redirects`."""
        return self.line >= _FIRST_CONFIGURED

    def is_rewrite_of(self, base: str) -> bool:
        """Whether it serves the top of the published folder at a sub-path."""
        return (self.source, self.target, self.status) == (f"{base}/*", "/:splat", 200)


def parse(text: str, usual_status: int = 301) -> Iterator[NetlifyRule | tuple[int, str]]:
    """Each rule, or the number and text of a line that is none."""
    for number, line in enumerate(text.split("\n"), 1):
        source, *words = re.sub(r"(^|\s)#.*", "", line).split() or [""]
        at = next((at for at, word in enumerate(words) if urls.is_url(word)), None)
        if at is not None and urls.is_url(source):
            rest = words[at + 1 :]
            status = re.fullmatch(r"([0-9]{3})(!?)", rest[0]) if rest else None
            code, forced = (int(status[1]), bool(status[2])) if status else (usual_status, False)
            conditions = tuple(rest[bool(status) :])
            yield NetlifyRule(
                number, source, tuple(words[:at]), words[at], code, forced, conditions
            )
        elif source:
            yield number, line.strip()


def from_table(table: object, line: int = 0) -> NetlifyRule | tuple[str, str]:
    """One `[[redirects]]` of `netlify.toml`, or its old URL and what is wrong with it."""
    fields = table if isinstance(table, dict) else {}

    def field(*names: str) -> object:
        """Netlify still takes the older names of some keys."""
        return next((fields[name] for name in names if name in fields), "")

    old, new = field("from", "origin"), field("to", "destination")
    query = field("query", "params", "parameters") or {}
    status = str(fields.get("status", 301))
    if not (isinstance(old, str) and old):
        return "this rule", 'has no old URL; add from = "/old/"'
    if not re.fullmatch("[0-9]{3}", status):
        return old, "has a status that is no HTTP status; write status = 301"
    if not isinstance(new, str) or not (new or status == "410"):
        return old, 'has no target; add to = "/new/"'
    if not isinstance(query, dict) or any(isinstance(v, dict | list) for v in query.values()):
        return old, 'has a query that cannot be read; write query = {id = "1"}'
    parameters = tuple(f"{name}={value}" for name, value in query.items())
    code = 200 if field("signed", "sign", "signing") else int(status)  # only a proxy signs
    conditions = tuple(_conditions(field("conditions")))
    return NetlifyRule(line, old, parameters, new, code, field("force") is True, conditions)


def _conditions(table: object) -> Iterator[str]:
    for name, value in table.items() if isinstance(table, dict) else ():
        values = value if isinstance(value, list) else [value]
        yield "".join(f"{name.capitalize()}={','.join(map(str, values))}".split())


def netlify_toml(root: Path) -> dict[str, list[dict[str, Any]]]:
    """Return the tables about paths in the nearest `netlify.toml`. Netlify judges the file."""
    data = {}
    with suppress(ValueError, RecursionError):
        data = tomllib.loads(read_if_present(nearest_file(root, "netlify.toml")))
    found = {}
    for name in ("redirects", "edge_functions", "headers"):
        tables = data[name] if isinstance(data.get(name), list) else []
        found[name] = [each for each in tables if isinstance(each, dict)]
    return found


def _configured(root: Path) -> Iterator[NetlifyRule]:
    tables = netlify_toml(root)
    redirects, functions = tables["redirects"], tables["edge_functions"]
    # A function on every path only passes the request on.
    paths = (each.get("path") for each in functions if each.get("path") != "/*")
    served = ({"from": path, "to": "/.netlify/edge-functions", "status": 200} for path in paths)
    for number, table in enumerate([*redirects, *served]):
        rule = from_table(table, _FIRST_CONFIGURED + number)
        if isinstance(rule, NetlifyRule):
            yield rule


class NetlifyRules:
    """Answers as Netlify would for a path that has no file."""

    def __init__(
        self, text: str = "", root: Path | None = None, site: SiteUrl | None = None
    ) -> None:
        """`text` is that of `_redirects`, and `root` the site's folder."""
        written = [each for each in parse(text) if isinstance(each, NetlifyRule)]
        self.rules = [rule for rule in written if rule.source.startswith("/")]
        self.all: list[NetlifyRule] = []
        for rule in (*written, *(_configured(root) if root else ())):
            origin, path = urls.split_origin(rule.source)
            # One for all of a host's paths sends it to HTTPS, or to the site's real name.
            if not origin or (site and site.is_at(origin) and path != "/*"):
                self.all.append(rule._replace(source=path))
        self._patterns = [(rule, _compile(rule.source)) for rule in self.all if rule.is_pattern]
        self._exact: dict[str, list[NetlifyRule]] = defaultdict(list)
        for rule in self.all:
            if not rule.is_pattern:
                self._exact[urls.respell(rule.source).removesuffix("/")].append(rule)

    def match(self, path: str, query: str) -> tuple[NetlifyRule, str] | None:
        """Return the rule that most visitors of a path from the host's root get, and where to."""
        asked = dict(urls.parameters(query))
        for rule, target in sorted(self.for_path(path), key=lambda each: bool(each[0].conditions)):
            wanted = [parameter.partition("=")[::2] for parameter in rule.parameters]
            if all(name in asked and (v[:1] == ":" or asked[name] == v) for name, v in wanted):
                named = {v[1:]: urls.escape(asked[name]) for name, v in wanted if v[:1] == ":"}
                return rule, _fill(target, named)
        return None

    def for_path(self, path: str) -> list[tuple[NetlifyRule, str]]:
        """Return the rules that match a path with some query, in their order, with targets."""
        matches = [(rule, rule.target) for rule in self._exact.get(path.removesuffix("/"), ())]
        for rule, pattern in self._patterns:
            if found := pattern.fullmatch(path.removesuffix("/") + "/"):
                values = {name: text.rstrip("/") for name, text in found.groupdict().items()}
                if "splat" in values and path.endswith("/"):
                    values["splat"] = found["splat"]
                matches.append((rule, _fill(rule.target, values)))
        return sorted(matches)


def _fill(target: str, values: dict[str, str]) -> str:
    return re.sub(r":([A-Za-z]\w*)", lambda name: values.get(name[1], name[0]), target)


def _compile(source: str) -> re.Pattern[str]:
    parts, names = [], {"splat"}
    for segment in urls.respell(source.removesuffix("*")).split("/"):
        name = segment[1:]
        if not segment.startswith(":"):
            parts.append(re.escape(segment))
        elif name.isidentifier() and name not in names:
            names.add(name)
            parts.append(f"(?P<{name}>[^/]+)")
        else:
            parts.append("[^/]+")
    return re.compile("/".join(parts) + ("(?P<splat>.*)" if source.endswith("*") else "/?"))
