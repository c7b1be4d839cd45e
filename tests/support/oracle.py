"""What a site owes to the visitors of each URL that it has published.

A URL leads, in one 301 at most, to the page that it last showed, for as long as that page is live.
That holds for a retired page that comes back too. While the page is gone, the URL answers 410, and
only if the team said so since it was last deployed. No URL is ever let off: one that passes to
another page, which a build must announce, is held to that page from then on.

The oracle sees the built output and what builds say. It never reads the lock or the snapshot.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from support.messages import tells_of_handover
from support.visitor import GONE


class FaultError(AssertionError):
    """The site, or a build, has failed its users. `kind` is the same for faults of one sort."""

    def __init__(self, kind, details):
        super().__init__(f"{kind}: {details}")
        self.kind = kind


@dataclass
class Backlog:
    """What has happened on a branch since its last deploy."""

    told: str = ""
    """All that builds and commands have said."""
    shown: list = field(default_factory=list)
    """Each URL and marker of a laptop's build or of a commit on main, oldest first.

    No visitor saw them, but nothing tells the code under test that they were not deployed.
    """
    sections: list = field(default_factory=list)
    """Each section that those had, with the marker of its page."""
    retired: list = field(default_factory=list)
    """The pages that the team has retired."""

    def __add__(self, later):
        return Backlog(
            self.told + later.told,
            self.shown + later.shown,
            self.sections + later.sections,
            self.retired + later.retired,
        )

    def holders(self, url):
        return [marker for each, marker in self.shown if each == url]


class Oracle:
    def __init__(self, counts):
        self.counts = counts
        self.backlog = Backlog()
        self.owners = {}
        """The pages that each published URL may lead to: one, unless visitors cannot tell which."""
        self.retired = set()
        """The pages that the team has retired, and that no deploy has shown since."""
        self.unrecognisable = set()
        """The retired pages that no build could know again. Their URLs may stay at 410."""
        self.heirs = defaultdict(set)
        """For a part of a split page, that page, once a revert has put the part's text back."""

    def check(self, site):
        """Judge a deploy, and remember what it publishes."""
        self.retired = {*self.retired, *self.backlog.retired} - set(site.pages.values())
        for url in self.owners:
            self.owners[url] = self._check_url(url, site)
        self.owners |= {url: {marker} for url, marker in site.pages.items()}
        gone = [markers for url, markers in self.owners.items() if site.landing(url) == GONE]
        self.unrecognisable &= set().union(*gone)
        self.backlog = Backlog()

    def allow_rewrite(self, old, new):
        """Let a page's URLs lead to a new page that a build cannot tell from a rewrite of it."""
        for markers in self.owners.values():
            if old in markers:
                markers.add(new)

    def is_broken(self, url, site):
        """Whether a published URL leads neither where it did, nor where a build has announced."""
        allowed = url in self.owners and self.owners[url] | self._successors(url, site)
        return bool(allowed) and not self._served(allowed, url, site)

    def _check_url(self, url, site):
        if kept := self._served(self.owners[url], url, site):
            is_gone = site.landing(url) == GONE
            self.counts["URLs", "live" if url in site.pages else "410" if is_gone else "301"] += 1
            return kept | self._served(self._successors(url, site), url, site)
        if taken := self._served(self._successors(url, site), url, site):
            self.counts["URLs", "handed over"] += 1
            return taken
        details = f"{url} showed {' or '.join(sorted(self.owners[url]))}, and now"
        raise FaultError(self._kind(url, site), f"{details} {site.marker_at(url) or 'nothing'}")

    def _successors(self, url, site):
        """Return the pages that have stood at the URL since, if a build has announced that."""
        later = {*self.backlog.holders(url), site.pages.get(url)} - {None, *self.owners[url]}
        return later if later and tells_of_handover(self.backlog.told, url) else set()

    def _served(self, markers, url, site):
        """Return those of the pages for which the URL's answer is the right one."""
        answer, live = site.marker_at(url), set(site.pages.values())

        def is_right(marker):
            if answer == GONE and marker in self.unrecognisable:
                return True
            if marker in live:
                return answer == marker
            if answer == GONE and marker in {*self.retired, *self.backlog.retired}:
                return True
            return url not in site.pages and any(map(is_right, self.heirs[marker]))

        return set(filter(is_right, markers))

    def _kind(self, url, site):
        answer, is_live = site.marker_at(url), self.owners[url] & set(site.pages.values())
        if url in site.pages:
            return "URL taken over in silence"
        if answer == GONE:
            return "410 for a live page" if is_live else "410 that nobody ordered"
        if answer is None:
            return "404 for a live page" if is_live else "404 for a deleted page"
        return "301 to another page"
