"""What a generator made, and which of the files in its output folder are live."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.build import other_sites
from urlhygiene.hosts import refresh
from urlhygiene.html.passages import Passage
from urlhygiene.output import robots, sitemap
from urlhygiene.output.documents import Document
from urlhygiene.output.links import Link
from urlhygiene.record.model import Record
from urlhygiene.record.targets import UrlTarget
from urlhygiene.settings.schema import Settings
from urlhygiene.site import file_kinds
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page, Problem
from urlhygiene.support.files import Folder, is_scratch
from urlhygiene.urls import SiteUrl


class Inventory(Struct, frozen=True):
    """An adapter's account of a build."""

    pages: Sequence[Page]
    assets: Mapping[str, str] = field(default_factory=dict)
    """The source of each copied file, by output file."""
    dates_before: Mapping[str, int] = field(default_factory=dict)
    """The `dates` of an output folder that the generator did not empty first."""
    not_rendered: Collection[str] = ()
    """Those of its files that the generator left alone, though a minifier may not have."""
    keeps_old_files: bool = False
    """Whether the next build may find this one's files in the output folder."""
    retained: Collection[str] = ()
    """Names at the top of the output folder that the user has the generator keep."""
    siblings: Collection[str] = ()
    """The links that the config gives to other sites, which may lie below this one's address."""
    redirect_pages: Collection[str] = ()
    """Files that another plugin writes for its redirects."""
    is_incremental: bool = False
    """Whether the generator skipped the pages that had not changed."""
    has_default_sitemap: bool = False
    """Whether the sitemap is one that the generator always writes. Any other is the owner's."""
    announced: Collection[str] | None = None
    """The URLs of the pages that the generator lists, where it may not list them all."""
    failed: Mapping[str, str] = field(default_factory=dict)
    """Sources that exist but could not be built, each with any slug that it asks for."""
    held: Collection[str] = ()
    """The sources that the generator holds back until their date."""
    early: Mapping[str, str] = field(default_factory=dict)
    """The sources that the config to publish with would hold back, each until some day."""
    problems: Sequence[Problem] = ()
    if_pages_move: Sequence[str] = ()
    """Notices for a build that moves a page."""
    if_first: Sequence[str] = ()
    documents: Mapping[str, Document] = field(default_factory=dict)
    """The pages, if the adapter has had to read them already."""
    own_passages: Mapping[str, Sequence[Passage]] = field(default_factory=dict)
    """What each listing says by itself, by output file, if listings can have an author's text."""
    not_ours: Collection[str] = ()
    """Files that are no part of the site, and that we may not delete."""
    marked: Collection[str] = ()
    """The pages that have our markup, from an earlier run."""
    canonicals_for: SiteUrl | None = None
    """The address in the generator's own canonicals, if those are to stay where they are right."""
    has_sources: bool = True
    """Whether a finding can be traced to a line of a page's source."""
    annotate: Callable[[Record, Sequence[Link]], Record] = lambda record, links: record
    """Adds the adapter's own evidence to the record that is about to be saved."""


class OutputFiles(NamedTuple):
    catalog: Catalog
    stale: Collection[str]
    """Files that are in the output folder, but no part of the site."""
    kept: Collection[str]
    """Old files that are live, and not ours to edit."""
    has_owners_sitemap: bool


def sort_files(
    output: Folder, settings: Settings, inventory: Inventory, record: Record, content: str
) -> OutputFiles:
    before = inventory.dates_before
    found = output.dates() if before else dict.fromkeys(output.walk(), 0)
    old = {file for file, _ in found.items() & before.items()} - inventory.assets.keys()
    # Other old files may be some plugin's cache.
    moved = (entry.target for entry in record.entries.values() if entry.is_moved_file)
    published = record.urls.union(each.url for each in moved if isinstance(each, UrlTarget))
    old |= _rewritten(output, {*inventory.not_rendered} - old - inventory.assets.keys(), published)
    others = other_sites.in_output(output, old)
    stale = {
        file
        for file in old
        if file.partition("/")[0] not in inventory.retained and not file.startswith(others)
        if file.endswith(urls.PAGE_SUFFIXES) or urls.from_file(file) in published
    }
    stale.update(inventory.redirect_pages)
    if inventory.is_incremental:
        stale.update(file for file in found if refresh.is_ours(output.place(file)))
    stale -= {page.file for page in inventory.pages}
    stale |= file_kinds.twins(stale, old)
    stale.update(filter(is_scratch, found))

    # A page may link to these, even under a development config that lacks the site's URL.
    wanted = {sitemap.FILE: settings.sitemap, robots.FILE: settings.robots}
    to_come = filter(wanted.get, wanted)
    live = {*found, *to_come}.difference(stale, inventory.not_ours) | inventory.assets.keys()
    is_written = sitemap.FILE in {*found} - old or sitemap.FILE in inventory.assets
    catalog = Catalog(inventory.pages, live, content)
    return OutputFiles(
        catalog,
        stale,
        old - stale,
        is_written and not inventory.has_default_sitemap,
    )


def _rewritten(output: Folder, files: Collection[str], published: Collection[str]) -> set[str]:
    """Pick the pages of earlier builds among files that some plugin wrote at the very end."""
    known = set(map(urls.ignoring_html, published)) if files else ()
    return {
        file
        for file in files
        if file.endswith(urls.PAGE_SUFFIXES) and output.has(file)
        if urls.ignoring_html(urls.from_file(file)) in known or refresh.is_ours(output.place(file))
    }
