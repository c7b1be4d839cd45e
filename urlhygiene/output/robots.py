"""robots.txt: what it blocks, and our additions to it."""

import re
from collections.abc import Iterable

from urlhygiene import urls
from urlhygiene.support import marked_block
from urlhygiene.urls import SiteUrl

FILE = "robots.txt"
_AGENT = re.compile(r"(?im)^\s*user-agent\s*:[ \t]*([^\s#]+)")
_ALLOWED = re.compile(r"(?im)^\s*allow\s*:[ \t]*(/[^\s#]*)")


class RobotsRules:
    """The rules for every crawler, matched as RFC 9309 says: the longest one wins.

    Where those close the whole site, the rules of the crawlers that it admits by name count. If it
    admits none, no page is set apart.
    """

    def __init__(self, text: str = "") -> None:
        self._agents: list[str] = []
        if text:
            from protego import Protego

            self._rules = Protego.parse(text.encode(errors="replace").decode())
            # A crawler that may see anything may see the home page, or a path that a rule allows.
            doors = ["/", *(each.replace("*", "").rstrip("$") for each in _ALLOWED.findall(text))]
            admitted = [
                agent
                for agent in ("*", *_AGENT.findall(text))
                if any(self._admits(agent, each) for each in doors)
            ]
            self._agents = ["*"] if "*" in admitted else admitted

    def blocks(self, path: str) -> bool:
        """Whether crawlers are kept from a path, which starts at the host's root."""
        return bool(self._agents) and not any(self._admits(each, path) for each in self._agents)

    def _admits(self, agent: str, path: str) -> bool:
        # With no host before it, a path that starts with two slashes would be read as one.
        return self._rules.can_fetch(f"http://host{urls.encode(path)}", agent)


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
