"""Sites as mappings of names to Markdown, for tables that need no disk, git or generator."""

import posixpath

from urlhygiene.matching.fingerprint import OF_SOURCES
from urlhygiene.matching.sections.model import sections
from urlhygiene.matching.text import Text
from urlhygiene.past.advance import advance
from urlhygiene.past.evidence import note_texts
from urlhygiene.past.memory import Memory
from urlhygiene.past.sections.built import BuiltPage, note_sections
from urlhygiene.past.sections.watch import SectionWatch
from urlhygiene.past.state import State, Version
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.record import copies, editing
from urlhygiene.record.model import Record
from urlhygiene.record.public import bundle
from urlhygiene.record.targets import GONE, PageLink
from urlhygiene.settings.schema import Settings
from urlhygiene.site import front_matter, headings, outline
from urlhygiene.site.model import SLUG, Address, Page
from urlhygiene.site.owner import Owner


def page_of(name, text, **fields):
    """Describe a source as MkDocs would."""
    meta, body = front_matter.read(text) or ({}, text)
    folder, stem = posixpath.split(name.removesuffix(".md"))
    is_index = stem == "index"
    address = Address.of(posixpath.join(folder, "" if is_index else stem, "index.html"))
    return Page(
        Owner(name),
        address,
        address,
        source=name,
        meta=front_matter.interpret(meta),
        heading=headings.first(body),
        pattern=None if is_index else Address.of(posixpath.join(folder, SLUG, "index.html")),
        **fields,
    )


class Rules:
    sampling = OF_SOURCES

    def __init__(self):
        self.slugs = SlugRules.of(Settings())

    def page(self, path, text):
        return page_of(path, text.whole)

    def sections(self, path, text):
        return sections(outline.passages(path, text.whole, str.lower), outline.as_seen)


class Timeline:
    """One record, advanced over a site's states.

    With `by_fingerprints`, it goes through its two files between states, as in a clone of depth 1.
    Otherwise the old texts are at hand, as in git.
    """

    def __init__(self, *, by_fingerprints=False, record=None):
        self.record, self._by_fingerprints, self._rules = (
            record or Record(),
            by_fingerprints,
            Rules(),
        )
        self._forget()

    def _forget(self):
        self._memory = Memory()
        self._sections = SectionWatch(self._memory)

    def publish(self, sources):
        if self._by_fingerprints:
            self._forget()
            stored = bundle.parse(bundle.dump(self.record), "a copy").copy
            self.record, self._memory.copies = stored.record, [stored]
        else:
            self._memory.copies = [copies.Copy.of(self.record)]
        versions = {
            Owner(f"{name}.md"): Version(Owner(f"{name}.md"), lambda t=text: Text(t), self._rules)
            for name, text in sources.items()
        }
        state = State(versions, is_gone=lambda owner: True, is_published=True)
        before = self.record
        self.record = advance(self.record, state, self._memory, self._sections)
        built = {
            owner: BuiltPage(
                each.digest, {e.id for e in each.sections()}, each.sections, OF_SOURCES
            )
            for owner, each in versions.items()
        }
        self.record = self._sections.follow_build(self.record, built, before, before, ())
        self.record = note_sections(note_texts(self.record, self._memory), built, {})
        return self

    def retire(self, url):
        self.record = editing.send_pages(self.record, {self.record.holder(url): GONE}, self.record)
        return self

    def answers(self):
        """Return for each URL the one that its page is at, or 410, or None if it is lost."""
        return {
            url: 410 if entry.target == GONE else entry.owner and entry.page.url
            for url, entry in self.record.entries.items()
        }

    def anchors(self):
        fates = {url: self.record.old_anchors[url].value for url, _ in self.record.anchors}
        return {
            url: self.record.url_of(fate) if isinstance(fate, PageLink) else None
            for url, fate in fates.items()
        }
