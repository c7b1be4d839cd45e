"""What the record may say in public: nothing that the site itself does not show."""

from collections.abc import Collection, Iterator

from urlhygiene import urls
from urlhygiene.privacy.unlisted import Unlisted
from urlhygiene.record.facts import Fact, Revision
from urlhygiene.record.model import Entry, Record, join
from urlhygiene.record.public import masking
from urlhygiene.record.targets import (
    Anchor,
    AnchorFate,
    NoTarget,
    PageId,
    PageTarget,
    SectionKey,
    Target,
    UrlTarget,
)
from urlhygiene.record.values import Holder, LastFile, RecordedPage
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.owner import WITH_TEXT
from urlhygiene.support.values import replace


class PublicCopy:
    def __init__(
        self, record: Record, told: Record, redirects: Redirects, unlisted: Unlisted
    ) -> None:
        """`told` is what the last deploy published."""
        self._record, self._told, self._catalog = record, told, unlisted.catalog
        self._redirects, self._unlisted = redirects, unlisted
        pages = {record.ids[o]: p for o, p in self._catalog.by_owner.items() if o in record.ids}
        self._listed = {key: page for key, page in pages.items() if page.file not in unlisted}
        self._withdrawn = {
            key: page
            for key, page in pages.items()
            if key not in self._listed and page.slug and not page.meta.slug
            if (place := told.places.get(told.holder(page.url))) and place.value.url == page.url
        }
        """Pages that were listed at a URL from their title, where the next deploy keeps them."""
        self._withdrawn_files = {page.file for page in self._withdrawn.values()}
        self._shown = {url for url, entry in record.entries.items() if self._is_public(entry)}

    def record(self, address: str, carried: Collection[str]) -> Record:
        """`carried` are the URLs of live pages that this checkout lacks, which are passed on."""
        record, shown = self._record, self._shown
        placed = {*self._listed, *self._withdrawn}
        public = Record(
            {key: self._page(key, fact) for key, fact in record.pages.items()},
            {url: self._holder(url) for url in shown} | dict(self._redirects_to_hidden_pages()),
            {
                url: fact
                for url, fact in record.old_anchors.items()
                if self._may_show(url, fact.value)
            },
            {
                k: f
                for k, f in record.site_lines.items()
                if address in (f.value.url, f.value.moved_to)
            },
            {key: fact for key, fact in record.texts.items() if key in self._listed},
            {key: fact for key, fact in record.places.items() if key in placed},
            {key: fact for key, fact in record.sections.items() if self._was_shown(key)},
            dict(self._files()),
        )
        return masking.masked(join(public.pruned(), self._carried(carried)))

    def _files(self) -> Iterator[tuple[str, Fact[LastFile]]]:
        """Keep what was told of a file that has lost its last link, as it may be deleted next."""
        for url, fact in self._record.files.items():
            if url in self._shown or urls.to_file(url) not in self._unlisted:
                yield url, fact
            elif url in self._told.files and not self._unlisted.guards.of(url):
                yield url, self._told.files[url]

    def _carried(self, carried: Collection[str]) -> Record:
        told = self._told
        anchors = {u: f for u, f in told.old_anchors.items() if Anchor(u).page_url in carried}
        return replace(told.with_only(carried), old_anchors=anchors)

    def _is_public(self, entry: Entry) -> bool:
        if self._leads_to_hidden(entry.url) or not self._may_lead_to(entry.target):
            return False
        if entry.page_id in self._listed or self._target_of(entry.url):
            return True
        # Whether a page that is gone was ever listed, only an earlier deploy can tell.
        return entry.url in self._told.urls or entry.url in self._told.files

    def _target_of(self, url: str) -> str:
        redirect = self._redirects.match(*urls.split(url)[:2])
        return (redirect and redirect.target) or ""

    def _leads_to_hidden(self, url: str) -> bool:
        paths = (urls.split(each)[0] for each in (url, url and self._target_of(url)))
        files = {self._catalog.find(path) for path in paths if path} - self._withdrawn_files
        return any(file in self._unlisted for file in files if file)

    def _may_lead_to(self, target: Target | None) -> bool:
        if isinstance(target, PageTarget):
            return self._record.ids.get(target.owner) in self._listed
        return not (isinstance(target, UrlTarget) and self._leads_to_hidden(target.url))

    def _redirects_to_hidden_pages(self) -> Iterator[tuple[str, Fact[Holder]]]:
        """Keep a redirect whose two ends were public before its page was hidden."""
        told = self._told
        for url in (told.urls & self._record.urls) - self._shown:
            target = UrlTarget(self._target_of(url))
            if target.url in told.urls or target == told.holders[url].value.target:
                yield url, Fact(Revision(), Holder(target=target))

    def _holder(self, url: str) -> Fact[Holder]:
        """Leave out whose a URL was, which may be a hidden page. In a tie the whole fact wins."""
        revision, holder = self._record.holders[url]
        return Fact(revision, replace(holder, was=""))

    def _page(self, page_id: PageId, fact: Fact[RecordedPage]) -> Fact[RecordedPage]:
        revision, page = fact
        first, url = (each if each in self._shown else "" for each in (page.first, page.url))
        if (
            page_id in self._listed
            or page_id in self._withdrawn
            or page.owner.kind not in WITH_TEXT
        ):
            first = "" if self._leads_to_hidden(page.first) else page.first
            posts = tuple(post for post in page.posts if post in self._listed)
            had = tuple(each for each in page.inherited if each in self._shown)
            cleaned = replace(page, url=url, first=first, posts=posts, inherited=had)
            # With a part left out, it must lose to the whole fact.
            return fact if cleaned == page else Fact(Revision(), cleaned)
        owner = masking.nameless(page_id, page.owner)
        return Fact(revision, RecordedPage(owner, url, first, page.has_left, page.fate))

    def _was_shown(self, section: SectionKey) -> bool:
        """Whether a listed page has a section, or had it. A template may leave one out."""
        page = self._listed.get(section[0])
        document = page and self._unlisted.documents.get(page.file)
        is_there = not section[1] or (document and section[1] in document.ids)
        return bool(page and (is_there or section in self._told.sections))

    def _may_show(self, url: str, fate: AnchorFate) -> bool:
        anchor = Anchor(url)
        if anchor.page_url not in self._shown or fate is NoTarget.FORGOTTEN:
            return False
        if not isinstance(fate, NoTarget):
            return self._may_lead_to(self._record.as_of_today(fate))
        section = self._record.holder(anchor.page_url), anchor.id
        is_told = section[0] in self._listed and url in self._told.old_anchors
        return is_told or self._was_shown(section)
