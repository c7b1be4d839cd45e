"""robots.txt: what it blocks, and our additions to it."""

from collections.abc import Iterable

from urlhygiene import urls
from urlhygiene.support import marked_block
from urlhygiene.urls import SiteUrl

FILE = "robots.txt"


class RobotsRules:
    """The rules for every crawler, matched as RFC 9309 says: the longest one wins."""

    def __init__(self, text: str = "") -> None:
        self._rules = None
        if text:
            from protego import Protego

            self._rules = Protego.parse(text.encode(errors="replace").decode())

    def blocks(self, path: str) -> bool:
        """For a path from the host's root."""
        # With no host before it, a path that starts with two slashes would be read as one.
        return self._rules is not None and not self._rules.can_fetch(
            f"http://host{urls.encode(path)}", "*"
        )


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
