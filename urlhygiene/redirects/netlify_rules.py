"""Reads a `_redirects` file that someone else wrote."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from urlhygiene import urls


class NetlifyRule(NamedTuple):
    line: int
    source: str
    parameters: tuple[str, ...]
    target: str
    status: int
    forced: bool
    conditional: bool
    """It applies to some countries, languages or roles only."""

    @property
    def is_pattern(self) -> bool:
        return self.source.endswith("*") or "/:" in self.source


def parse(text: str) -> Iterator[NetlifyRule | tuple[int, str]]:
    """Each rule, or the number and text of a line that is none."""
    for number, line in enumerate(text.split("\n"), 1):
        source, *words = re.sub(r"(^|\s)#.*", "", line).split() or [""]
        at = next((at for at, word in enumerate(words) if _is_target(word)), None)
        if at is not None and _is_target(source):
            rest = words[at + 1 :]
            status = re.fullmatch(r"([0-9]{3})(!?)", rest[0]) if rest else None
            code, forced = (int(status[1]), bool(status[2])) if status else (301, False)
            conditional = len(rest) > bool(status)
            yield NetlifyRule(
                number, source, tuple(words[:at]), words[at], code, forced, conditional
            )
        elif source:
            yield number, line.strip()


def _is_target(word: str) -> bool:
    return word.startswith("/") or urls.is_external(word)


class NetlifyRules:
    """Answers as Netlify would for a path that has no file."""

    def __init__(self, text: str = "") -> None:
        self.rules = [
            rule
            for rule in parse(text)
            if isinstance(rule, NetlifyRule) and rule.source.startswith("/")
        ]

    def match(self, path: str, query: str) -> tuple[NetlifyRule, str] | None:
        """The first rule that matches a path from the host's root, and its target."""
        matches = [(rule, rule.target) for rule in self._exact.get(_bare(path), ())]
        for rule, pattern in self._patterns:
            if found := pattern.fullmatch(path.removesuffix("/") + "/"):
                values = {name: text.rstrip("/") for name, text in found.groupdict().items()}
                if "splat" in values and path.endswith("/"):
                    values["splat"] = found["splat"]
                matches.append((rule, _fill(rule.target, values)))
        asked = dict(urls.parameters(query))
        for rule, target in sorted(matches):
            wanted = (parameter.partition("=")[::2] for parameter in rule.parameters)
            if all(name in asked and (v[:1] == ":" or asked[name] == v) for name, v in wanted):
                return rule, target
        return None

    @cached_property
    def _exact(self) -> dict[str, list[NetlifyRule]]:
        index: dict[str, list[NetlifyRule]] = {}
        for rule in self.rules:
            if not rule.is_pattern:
                index.setdefault(_bare(urls.respell(rule.source)), []).append(rule)
        return index

    @cached_property
    def _patterns(self) -> list[tuple[NetlifyRule, re.Pattern[str]]]:
        return [(rule, _compile(rule.source)) for rule in self.rules if rule.is_pattern]


def _bare(path: str) -> str:
    return path.removesuffix("/")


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
