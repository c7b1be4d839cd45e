"""Cloudflare's `_redirects`, as it fills up with the rules that it takes."""

from collections.abc import Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts.users_redirects import UsersRedirects

LONGEST_LINE = 1000
_STATUSES = (200, 301, 302, 303, 307, 308)


class FileRule(NamedTuple):
    source: str
    target: str
    status: int = 301

    def __str__(self) -> str:
        return f"{self.source} {self.target} {self.status}"

    @property
    def is_valid(self) -> bool:
        """Whether Cloudflare accepts the line. A bad one can fail the deploy of a Worker."""
        is_loop = self.source.endswith(("/", "/*")) and self.target.endswith("/index")
        is_allowed = self.target.startswith(("/", "https://")) and not is_loop
        return is_allowed and len(str(self)) <= LONGEST_LINE


class RuleFile:
    def __init__(self, theirs: UsersRedirects) -> None:
        self.theirs = theirs
        self.exact: dict[str, FileRule] = {}
        self.wildcards: dict[str, FileRule] = {}
        self._taken = {rule.source for rule in theirs.rules.rules}

    def take_exact(self, rule: FileRule) -> bool:
        """Add a rule, unless it is invalid or taken. Return False only if there is no room."""
        if not rule.is_valid or rule.source in self.exact or self._is_theirs(rule.source):
            return True
        if len(self.exact) >= self.theirs.exact_room:
            return False
        self.exact[rule.source] = rule
        return True

    def _is_theirs(self, source: str) -> bool:
        """Whether a rule of the user's answers it. Cloudflare tells `/old` from `/old/`."""
        return any(
            rule.status in _STATUSES and rule.is_for_all and not rule.forced
            for rule, _ in self.theirs.claims(urls.respell(source))
            if rule.is_pattern or rule.source == source
        )

    def take_wildcard(self, wild: Sequence[FileRule], beside: Sequence[FileRule]) -> bool:
        """Add a wildcard with the exact rules that it needs, or nothing."""
        wild = [each for each in wild if each.source not in self._taken]
        beside = beside if wild else []
        fits = (
            len(self.wildcards) + len(wild) <= self.theirs.wildcard_room
            and len(self.exact) + len(beside) <= self.theirs.exact_room
        )
        if fits:
            self.wildcards |= {rule.source: rule for rule in wild}
            for rule in beside:
                self.take_exact(rule)
        return fits

    def text(self) -> str:
        wildcards = (
            (self.theirs.catch_all_for(urls.respell(source[:-1])), str(self.wildcards[source]))
            for source in sorted(self.wildcards, key=lambda source: (-len(source), source))
        )
        return self.theirs.around(map(str, sorted(self.exact.values())), wildcards, ())
