"""What a site owes to old links to its sections and downloads.

A deep link leads to its section for as long as that is live on any page, whatever page now has the
link's URL. The one exception is a URL that answers 410 by the team's word, as a server never sees
a fragment. When a section goes, a build names it, unless it goes with a page that the team retires.
Once it was deployed as lost, a section is not owed to a page that appears only later.
"""

from collections import defaultdict

from support.messages import offers
from support.oracle import FaultError, Oracle
from support.visitor import GONE


class DeepOracle(Oracle):
    def __init__(self, counts):
        super().__init__(counts)
        self.links = {}
        """The marker of the section that each published deep link showed."""
        self.downloads = {}
        """The files that each published URL may lead to."""
        self._versions = defaultdict(list)
        """Each section as last published and as it has been since, with its page's marker."""
        self._carried = {}
        """For a link that followed most of its text to another section, that one and that text."""
        self._mourned = set()
        """The sections that are gone, with the team's knowledge."""
        self._deployed_pages, self._too_late = set(), set()
        """The markers of all pages so far, and the links whose section is back on a later one."""
        self._page_of_link, self._urls_of_file = {}, defaultdict(set)

    def check(self, site):
        backlog = self.backlog
        super().check(site)
        self._check_links(site, backlog)
        for url, marker in [*backlog.shown, *site.files.items()]:
            self._urls_of_file[marker].add(url)
        for url in sorted(self.downloads.keys() - site.files.keys()):
            self.downloads[url] = self._check_download(url, site, backlog)
        self.downloads |= {url: {marker} for url, marker in site.files.items()}

    def versions(self, marker):
        """Return the words that a section had when last published, and those it has had since."""
        every = [*self._versions[marker], *self.backlog.sections]
        return [section.words for section, _ in every if section.marker == marker]

    def _check_links(self, site, backlog):
        sections = site.sections()
        live = {section.marker for section in sections.values()}
        for section, page in backlog.sections:
            self._versions[section.marker].append((section, page))
        late = {
            section.marker
            for link, section in sections.items()
            if site.pages[link.partition("#")[0]] not in self._deployed_pages - self.unrecognisable
        } & self._mourned
        self._too_late |= {link for link, marker in self.links.items() if marker in late}
        self._deployed_pages.update(site.pages.values())
        self._mourned = (self._mourned | self._known_losses(backlog)) - live
        for link, marker in self.links.items():
            self.counts["deep links", self._check_link(link, marker, site, live)] += 1
        for link, section in sections.items():
            self._page_of_link[link] = page = site.pages[link.partition("#")[0]]
            self._versions[section.marker] = [(section, page)]
            if section.marker.startswith("section"):
                self.links[link] = section.marker

    def _known_losses(self, backlog):
        """Return the sections that a build has asked about, or whose page the team has retired."""
        ids = {offer.url.partition("#")[2] for offer in offers(backlog.told)} - {""}
        links = [*backlog.shown, *self.links.items()]
        return {marker for link, marker in links if link.partition("#")[2] in ids} | {
            marker
            for marker, versions in self._versions.items()
            if any(page in self.retired for _, page in versions)
        }

    def _check_link(self, link, marker, site, live):
        reached = site.section_at(link)
        if reached and reached.marker == marker:
            self._carried.pop(link, None)
            self._too_late.discard(link)
            return "arrive"
        if site.landing(link.partition("#")[0]) == GONE:
            return "410"
        heir, carried = self._carried.get(link, (marker, None))
        if reached:
            for words in filter(None, [carried, *self.versions(marker), *self.versions(heir)]):
                if 2 * len(words & reached.words) >= len(words):
                    self._carried[link] = reached.marker, words & reached.words
                    return "arrive at most of their text"
            details = f"{link} showed {marker}, and now {reached.marker}"
            raise FaultError("link to another section", details)
        if link in self._too_late:
            return "reported"
        if marker in live:
            is_reused = site.marker_at(link.partition("#")[0]) != self._page_of_link[link]
            kind = "dead link to a live section" + (", at a reused URL" if is_reused else "")
            raise FaultError(kind, f"{link} showed {marker}")
        top = site.top_at(link)
        for words in filter(None, [carried, *self.versions(marker), *self.versions(heir)]):
            if 2 * len(words & top) >= len(words):
                self._mourned.add(marker)  # from now on, the link is one to its page
                return "arrive at most of their text"
        if not {marker, heir} & self._mourned:
            raise FaultError("section lost in silence", f"{link} showed {marker}")
        return "reported"

    def _check_download(self, url, site, backlog):
        end, live = site.landing(url), set(site.files.values())

        def is_right(marker):
            if marker in live:
                return site.files.get(end) == marker
            # A warning fails nothing. A file in its place is a new edition.
            return end is None or end in self._urls_of_file[marker]

        if not (kept := set(filter(is_right, {*self.downloads[url], *backlog.holders(url)}))):
            kind = "301 to another file" if end in site.files else "old URL of a live file lost"
            raise FaultError(kind, f"{url} had {' or '.join(sorted(self.downloads[url]))}")
        self.counts["files", "301" if end else "deleted"] += 1
        return kept
