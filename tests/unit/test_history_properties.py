"""Whatever happens to a site, each URL is live, one hop from the right page, gone or reported."""

import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.environment import Environment
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Mode, open_job
from urlhygiene.build.session import Build
from urlhygiene.commands import editing
from urlhygiene.record import lock_format
from urlhygiene.settings.schema import Settings
from urlhygiene.site.front_matter import FrontMatter
from urlhygiene.site.model import SLUG, Address, Page, Site
from urlhygiene.site.owner import Owner
from urlhygiene.urls import SiteUrl

picks = st.integers(0, 99)


@dataclass(frozen=True)
class Source:
    folder: str
    name: str
    title: str
    slug: str = ""

    @property
    def owner(self):
        return Owner(f"docs/{self.folder}{self.name}.md")

    def page(self):
        native = Address.of(f"{self.folder}{self.name}/index.html")
        pattern = Address.of(f"{self.folder}{SLUG}/index.html")
        meta = FrontMatter(self.title, self.slug)
        return Page(self.owner, native, native, source=self.owner.name, meta=meta, pattern=pattern)


class SiteLife(RuleBasedStateMachine):
    """The model knows each page by a number, which the code under test never sees."""

    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.site = Site(self.root, "docs", self.root / "site", SiteUrl(), SiteUrl())
        self.sources, self.deleted, self.last_shown = {}, {}, {}
        self.text, self.serial = "", 0

    def teardown(self):
        shutil.rmtree(self.root)

    def fresh(self):
        self.serial += 1
        return self.serial

    def pick(self, number, among=None):
        keys = sorted(self.sources if among is None else among)
        return keys[number % len(keys)]

    def dry_run(self):
        (self.root / "urls.lock").write_text(self.text)
        generator = SimpleNamespace(suffixes=(".md",), config_files=())
        build = Build(open_job(self.site, Settings(), Mode.DRY_RUN, Environment({}), generator))
        placed = build.place(source.page() for source in self.sources.values())
        return DryRun(build.job, build.plan(Inventory(list(placed.values()))), None)

    def plan(self):
        return self.dry_run().plan

    def build(self, expect_lost=()):
        plan = self.plan()
        at = {n: plan.catalog.by_owner[source.owner].url for n, source in self.sources.items()}
        if any(problem.rule == "url-collision" for problem in plan.problems):
            assert len(set(at.values())) < len(at)
            return False
        lost = {Owner(problem.source) for problem in plan.problems if problem.rule == "url-lost"}
        assert lost == set(expect_lost)
        assert {*self.last_shown} <= {entry.url for entry in plan.record.entries.values()}
        for url, number in self.last_shown.items():
            redirect = plan.redirects.match(url)
            if url in at.values():
                assert redirect is None
            elif number in at:
                assert redirect.target == at[number]
            elif self.deleted[number].owner in lost:
                assert redirect is None
            else:
                assert redirect.target is None
        if not lost:
            if not self.text:
                natives = {s.page().native.url: number for number, s in self.sources.items()}
                self.last_shown |= natives
            self.last_shown |= {url: number for number, url in at.items()}
            self.text = lock_format.dump({"": plan.to_store(plan.record)})
            assert (
                lock_format.dump({"": (again := self.plan()).to_store(again.record)}) == self.text
            )
        return True

    def attempt(self, changes):
        """A user undoes an edit that makes two pages collide."""
        before, self.sources = self.sources, self.sources | changes
        if not self.build():
            self.sources = before
            return False
        return True

    def new_source(self, **fields):
        number = self.fresh()
        return {number: replace(Source("", f"file{number}", f"The Topic {number} x"), **fields)}

    @initialize()
    def start(self):
        self.attempt(self.new_source() | self.new_source())

    @rule()
    def add(self):
        self.attempt(self.new_source())

    @rule(which=picks)
    def retitle(self, which):
        number = self.pick(which)
        self.attempt({number: replace(self.sources[number], title=f"A New {self.fresh()} x")})

    @rule(which=picks, folder=st.sampled_from(["", "guide/", "old/"]))
    def move_to_a_folder(self, which, folder):
        number = self.pick(which)
        moved = replace(self.sources[number], folder=folder)
        # These pages have no text, so only a name and a title together can show where one went.
        page = self.plan().catalog.by_owner[self.sources[number].owner]
        titles = [each.title for each in self.sources.values()]
        has_title = page.slug and not moved.slug and titles.count(moved.title) == 1
        if has_title:
            self.attempt({number: moved})

    @rule(one=picks, other=picks)
    def swap_titles(self, one, other):
        a, b = self.pick(one), self.pick(other)
        first, second = self.sources[a], self.sources[b]
        self.attempt({a: replace(first, title=second.title), b: replace(second, title=first.title)})

    @rule(one=picks, other=picks)
    def swap_urls(self, one, other):
        a, b, pages = self.pick(one), self.pick(other), self.plan().catalog.by_owner
        first, second = self.sources[a], self.sources[b]
        slugs = [pages[source.owner].url.split("/")[-2] for source in (first, second)]
        self.attempt({a: replace(first, slug=slugs[1]), b: replace(second, slug=slugs[0])})

    @rule(which=picks)
    def reuse_a_url(self, which):
        *folder, slug, _ = self.pick(which, self.last_shown).split("/")
        self.attempt(self.new_source(slug=slug, folder="".join(f"{f}/" for f in folder if f)))

    @rule(which=picks)
    def reuse_a_title(self, which):
        self.attempt(self.new_source(title=self.sources[self.pick(which)].title))

    @precondition(lambda self: len(self.sources) > 1)
    @rule(which=picks)
    def delete_and_retire(self, which):
        number = self.pick(which)
        self.deleted[number] = source = self.sources.pop(number)
        assert self.build(expect_lost=[source.owner])
        retired = editing.retire(self.dry_run(), [source.owner.name])
        self.text = lock_format.dump({"": retired.record})
        assert self.build()

    @precondition(lambda self: self.deleted)
    @rule(which=picks)
    def restore(self, which):
        number = self.pick(which, self.deleted)
        if self.attempt({number: self.deleted[number]}):
            del self.deleted[number]

    @rule(one=picks, other=picks, theirs_first=st.booleans())
    def merge_two_branches(self, one, other, theirs_first):
        start = self.sources, self.text, dict(self.last_shown)
        self.retitle(one)
        self.add()
        ours = {n: source for n, source in self.sources.items() if source != start[0].get(n)}
        our_text, our_urls = self.text, self.last_shown
        self.sources, self.text, self.last_shown = start
        number = self.pick(other)
        if number not in ours:
            self.retitle(other)
        self.add()
        # Where the branches gave one URL to two pages, either answer is right.
        disputed = {url for url, n in our_urls.items() if self.last_shown.get(url, n) != n}
        self.last_shown = {
            u: n for u, n in (self.last_shown | our_urls).items() if u not in disputed
        }
        self.text = self.text + our_text if theirs_first else our_text + self.text
        self.sources = self.sources | ours
        assert self.build()


TestSiteLife = SiteLife.TestCase
TestSiteLife.settings = settings(max_examples=120, stateful_step_count=20)
