"""The user's part of `_redirects`, which Netlify and Cloudflare both read, and where ours go.

Cloudflare has room for few lines, and counts those that it rejects. Every line from the first
wildcard on counts as a wildcard. So ours get the room that the user's leave.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from urlhygiene import urls
from urlhygiene.hosts.host import BLOCK_REMARK, Deployment, only
from urlhygiene.redirects.netlify_rules import NetlifyRule, NetlifyRules
from urlhygiene.site.model import Problem
from urlhygiene.support import files, marked_block

FILE = "_redirects"
MOST_EXACT, MOST_WILDCARDS = 2000, 100
WILDCARD = re.compile(r"\*|:[A-Za-z]")
_ANY_NAME = re.compile(r"(?:/:\w+)*(?:/\*|/)?")


def text_in(folder: Path) -> str:
    """The text of `_redirects` without our blocks."""
    return marked_block.strip(files.read_if_present(folder / FILE))


class UsersRedirects:
    def __init__(self, text: str, deployment: Deployment, *, with_toml: bool = False) -> None:
        self._deployment, site = deployment, deployment.site
        self.rules = NetlifyRules(text, site.root if with_toml else None, site.url)
        self._lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
        words = (re.sub(r"(^|\s)#.*", "", line).split() for line in self._lines)
        is_wild = [bool(WILDCARD.search(each[0])) for each in words if len(each) in (2, 3)]
        exact = [*is_wild, True].index(True)
        self.exact_room = max(0, MOST_EXACT - exact)
        self.wildcard_room = max(0, MOST_WILDCARDS - len(is_wild) + exact)

    def claims(self, path: str) -> Iterator[tuple[NetlifyRule, str]]:
        """Yield each rule and target of the user's for a rooted path, up to any catch-all."""
        for rule, target in self.rules.for_path(path):
            if self._is_catch_all(rule, target):
                return
            if target.removesuffix("/") != path.removesuffix("/"):  # else it only adds a slash
                yield rule, target

    def _is_catch_all(self, rule: NetlifyRule, target: str) -> bool:
        """Whether it only takes what nothing else has, and would leave an old URL with no page."""
        if not rule.is_pattern or rule.forced or not rule.is_for_all:
            return False
        rest = rule.source.removeprefix(self._deployment.site.url.base)
        is_for_any_name = _ANY_NAME.fullmatch(rest) is not None
        if not (is_for_any_name or rule.source.endswith("*")):
            return False
        if is_for_any_name or ":splat" not in rule.target:
            return rule.status not in (401, 403, 410)
        if urls.is_external(target):
            return False
        deployment, path = self._deployment, urls.respell(urls.split(target)[0])
        url = deployment.site.url.inside(path) or path
        return rule.status == 200 or not (
            deployment.catalog.find(url) or deployment.redirects.match(url)
        )

    def loops(self, *, forced_only: bool) -> Iterator[Problem]:
        """Find the user's rules that send a page's visitors to an old URL of that page."""
        for rule in self.rules.all:
            # Another check names each forced rule of `_redirects` that hides a page.
            is_at_work = (
                rule.forced and rule.is_configured
                if forced_only
                else not (rule.forced or rule.is_configured)
            )
            if rule.is_plain_redirect and is_at_work:
                file = "netlify.toml" if rule.is_configured else FILE
                yield from self._deployment.loop_through(only(rule.source), rule.target, file)

    def catch_all_for(self, prefix: str) -> int | None:
        """Return the index of the line that a wildcard of ours has to come before, if any."""
        covering = (each for each in self.rules.for_path(prefix) if not each[0].is_configured)
        hiding = (rule for rule, target in covering if self._is_catch_all(rule, target))
        return next((rule.line - 1 for rule in hiding), None)

    def around(
        self, first: Iterable[str], wildcards: Iterable[tuple[int | None, str]], last: Sequence[str]
    ) -> str:
        """Return the whole file. Each wildcard comes with the line that it precedes, if any."""
        lines, blocks = [*self._lines, ""], defaultdict(list, {len(self._lines): [*last]})
        for at, line in wildcards:
            blocks[len(self._lines) if at is None else at].append(line)
        for at, block in blocks.items():
            lines[at] = (marked_block.wrap(block, ", continued") if block else "") + lines[at]
        return marked_block.wrap(first, BLOCK_REMARK) + "".join(lines)
