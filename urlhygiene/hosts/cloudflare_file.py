"""What Cloudflare's `_redirects` can hold, and in what order.

It has room for few rules, and every line from the first wildcard on counts as a wildcard. So our
exact rules go before the user's, our wildcards after or among them, and ours get the room that
theirs leave.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.hosts import netlify
from urlhygiene.support import marked_block

MOST_EXACT, MOST_WILDCARDS = 2000, 100
LONGEST_LINE = 1000
WILDCARD = re.compile(r"\*|:[A-Za-z]")
_STATUSES = ("", "200", "301", "302", "303", "307", "308")


class FileRule(NamedTuple):
    source: str
    target: str
    status: int = 301

    def __str__(self) -> str:
        return f"{self.source} {self.target} {self.status}"

    @property
    def is_valid(self) -> bool:
        """One line that is not can fail the deploy of a Worker."""
        is_loop = self.source.endswith(("/", "/*")) and self.target.endswith("/index")
        is_allowed = self.target.startswith(("/", "https://")) and not is_loop
        return is_allowed and len(str(self)) <= LONGEST_LINE


class _UsersRules:
    """The user's part of the file, counted as Cloudflare counts it."""

    def __init__(self, text: str) -> None:
        self.lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
        words = (re.sub(r"(^|\s)#.*", "", line).split() for line in self.lines)
        rules = {at: each for at, each in enumerate(words) if len(each) in (2, 3)}
        self.sources = {
            "/" + each[0].removeprefix("/"): at
            for at, each in reversed(rules.items())
            if "".join(each[2:]) in _STATUSES
        }
        is_wild = [bool(WILDCARD.search(each[0])) for each in rules.values()]
        self.exact = [*is_wild, True].index(True)
        self.wildcards = len(rules) - self.exact

    def place_for(self, prefix: str) -> int:
        """The line before which a wildcard goes: their first catch-all for it, or else the end."""
        above = (self.sources.get(f"{folder}*") for folder in urls.folders(prefix))
        return min((at for at in above if at is not None), default=len(self.lines))


class RuleFile:
    """The file as it fills up with our rules."""

    def __init__(self, users_text: str) -> None:
        self.theirs = _UsersRules(users_text)
        self.exact: dict[str, FileRule] = {}
        self.wildcards: dict[str, FileRule] = {}

    def take_exact(self, rule: FileRule) -> bool:
        """False if there is no room for it. Where the user has a rule, theirs stands."""
        if not rule.is_valid or rule.source in self.theirs.sources or rule.source in self.exact:
            return True
        if len(self.exact) + self.theirs.exact >= MOST_EXACT:
            return False
        self.exact[rule.source] = rule
        return True

    def take_wildcard(self, wild: Sequence[FileRule], beside: Sequence[FileRule]) -> bool:
        """Add a wildcard with the exact rules that it needs, or nothing."""
        wild = [each for each in wild if each.source not in self.theirs.sources]
        beside = beside if wild else []
        fits = (
            len(self.wildcards) + self.theirs.wildcards + len(wild) <= MOST_WILDCARDS
            and len(self.exact) + self.theirs.exact + len(beside) <= MOST_EXACT
        )
        if fits:
            self.wildcards |= {rule.source: rule for rule in wild}
            for rule in beside:
                self.take_exact(rule)
        return fits

    def text(self) -> str:
        lines, blocks = [*self.theirs.lines, ""], defaultdict(list)
        for source in sorted(self.wildcards, key=lambda source: (-len(source), source)):
            blocks[self.theirs.place_for(source.removesuffix("*"))].append(self.wildcards[source])
        for at, rules in blocks.items():
            lines[at] = marked_block.wrap(map(str, rules), ": wildcards") + lines[at]
        exact = map(str, sorted(self.exact.values()))
        return marked_block.wrap(exact, netlify.REMARK) + "".join(lines)
