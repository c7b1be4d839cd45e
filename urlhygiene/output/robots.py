"""robots.txt: what it blocks, and our additions to it."""

import re
from collections.abc import Iterable

from urlhygiene import urls
from urlhygiene.support import marked_block
from urlhygiene.urls import SiteUrl

FILE = "robots.txt"


class Robots:
    """The rules for every crawler, matched as RFC 9309 says: the longest one wins."""

    def __init__(self, text: str = "") -> None:
        self._rules: list[tuple[int, bool, re.Pattern[str]]] = []
        applies, naming = False, False
        for line in text.split("\n"):
            name, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
            if name.lower() == "user-agent":
                applies, naming = value == "*" or (applies and naming), True
            elif name.lower() in ("allow", "disallow"):
                naming = False
                if applies and value:
                    self._rules.append((len(value), name.lower() == "allow", _compile(value)))
        self._rules.sort(key=lambda rule: rule[:2], reverse=True)

    def blocks(self, path: str) -> bool:
        """For a path from the host's root."""
        path = urls.decode(path)
        return not next((allow for _, allow, pattern in self._rules if pattern.match(path)), True)


def _compile(rule: str) -> re.Pattern[str]:
    first, *pieces = (re.escape(urls.decode(piece)) for piece in rule.removesuffix("$").split("*"))
    end = r"\Z" if rule.endswith("$") else ""
    # Atomic groups keep a rule with many stars from backtracking for ever.
    middle = "".join(f"(?>.*?{piece})" for piece in pieces[:-1])
    return re.compile(first + middle + (f".*{pieces[-1]}" if pieces else "") + end)


def extend(text: str, disallow: Iterable[str], site: SiteUrl, *, sitemap: bool) -> str:
    """The user's own file, followed by our block."""
    own = marked_block.strip(text).rstrip("\n")
    rules = [
        f"Disallow: {urls.encode_pattern(site.base + rule if rule.startswith('/') else rule)}"
        for rule in disallow
    ]
    lines = ["User-agent: *", *(rules or ["Disallow:"])] if rules or not own.strip() else []
    sitemap_line = f"Sitemap: {site.absolute('/sitemap.xml')}"
    if sitemap and sitemap_line.lower() not in own.lower():
        lines.append(sitemap_line)
    parts = [f"{own}\n" if own else "", marked_block.wrap(lines) if lines else ""]
    return "\n".join(filter(None, parts))
