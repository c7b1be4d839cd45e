"""A site as its lock alone describes it, for commands where no generator can be run.

Every page is taken to be where it was last published. Only the user can know better, so the pages
that a command sends away count as gone, and where it sends them counts as live.
"""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build import site_address
from urlhygiene.build.dry_run import DryRun, Needs
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.steps import begin, plan_only
from urlhygiene.errors import UserError
from urlhygiene.folder.describing import kind_for
from urlhygiene.folder.generator import UnknownGenerator, likely_folder, open_folder_job, site_of
from urlhygiene.past.state import State
from urlhygiene.record.model import Record
from urlhygiene.record.spelling import read_owner
from urlhygiene.record.store import RecordFiles
from urlhygiene.record.targets import PageTarget, UrlTarget
from urlhygiene.settings.config import Config
from urlhygiene.site.file_kinds import page_of_source
from urlhygiene.site.model import Address, Kind, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class UserDecision(NamedTuple):
    """What a command says of the site, as the user typed it."""

    gone: Sequence[str] = ()
    live: str = ""
    is_of_a_deploy: bool = False
    """Whether it names a URL that only a deploy may know, so that there need be no lock."""


def was_applied(record: Record) -> bool:
    """Whether `apply` saw the pages last, rather than a generator's plugin."""
    live = (key for key in record.ids.values() if key in record.texts and not record.page(key).fate)
    kinds = {record.texts[key].value.is_of_html for key in live}
    return kinds == {True}


def dry_run(config: Config, scratch: Path, decision: UserDecision, needs: Needs) -> DryRun:
    file = RecordFiles(config.root, config.settings.history)
    url = SiteUrl.parse(config.site_url)
    if not url.origin:
        url = site_address.on_record(file.record.sites) or UnknownGenerator(config).address or url
    folder = likely_folder(config)
    site = replace(site_of(config, folder, url), output=scratch.absolute())
    job = open_folder_job(config, site, Mode.DRY_RUN, file, needs.live_site)
    record = job.stored.record
    # One with no URL yet is where an earlier `move` leads.
    pages = [
        _page(owner, record, record.latest(owner) or _likely_url(owner, job))
        for owner, key in record.ids.items()
        if (record.latest(owner) or owner.has_text) and not record.page(key).fate
    ]
    gone = {page.owner: tail for old in decision.gone for page, tail in _meant(old, pages, job)}
    pages = [page for page in pages if page.owner not in gone]
    assumed = list(_assumed(decision.live, gone, pages, job, folder))
    pages += (page for page in assumed if page.kind is not Kind.FILE)
    targets = [each.target for each in record.entries.values()]
    targets += (each.target for each in job.rules)
    targets += (each.target for each in (*record.anchors, *job.anchor_rules))
    ends = [each.url for each in targets if isinstance(each, UrlTarget)]
    files = {url for url, _, _ in map(urls.split, ends) if _is_file(url)}
    files |= {page.url for page in assumed if page.kind is Kind.FILE}
    files.update(record.files if decision.gone else ())  # an import names none as gone
    deleted = files & {_url(old, job) for old in decision.gone}
    left = {url for url, entry in record.entries.items() if entry.target != UrlTarget(url)}
    assets = {file: file for file in map(urls.to_file, files - deleted - left)}
    fragments = (f"#{each.fragment}" for each in targets if isinstance(each, PageTarget))
    sources = replace(job.sources, contents=_NoContents([*ends, *fragments, decision.live]))
    settings = replace(job.settings, files=job.settings.files and bool(deleted))
    job = replace(job, sources=sources, settings=settings)
    return DryRun(
        job, plan_only(job, begin(job), Inventory(pages, assets, has_sources=False)), None
    )


def _is_file(url: str) -> bool:
    return bool(posixpath.splitext(url)[1]) and not url.endswith(urls.PAGE_SUFFIXES)


def _is_bare(url: str) -> bool:
    return not (url.endswith("/") or posixpath.splitext(url)[1])


def _likely_url(owner: Owner, job: Job) -> str:
    file = page_of_source(owner.name.removeprefix(f"{job.site.content}/"))
    return urls.from_file(file if owner.source else owner.name)


def _page(owner: Owner, record: Record, url: str) -> Page:
    address = Address(url, urls.to_file(url) + (".html" if _is_bare(url) else ""))
    if owner.kind is OwnerKind.BUILT and owner.name != address.file:  # the user has moved it
        address = Address.of(owner.name)
    members = (
        tuple(record.page(k).owner for k in known.posts if k in record.pages)
        if (known := record.named(owner))
        else ()
    )
    return Page(owner, address, address, kind_for(owner), source=owner.source, members=members)


def _url(typed: str, job: Job) -> str | None:
    is_ours = typed.startswith("/") or job.site.url.local(typed)
    return job.site.url.parse_old(typed.removesuffix("*")) if is_ours else None


def _meant(typed: str, pages: Sequence[Page], job: Job) -> list[tuple[Page, str]]:
    """The page that is named, or else those of the folder, each with the rest of its URL."""
    if "#" in typed:
        return []
    if (url := _url(typed, job)) is None:
        names = {read_owner(typed), read_owner(f"{job.site.content}/{typed}")}
        return [(page, "") for page in pages if page.owner in names]
    key, folder = urls.ignoring_slash(url), f"{url.rstrip('/')}/"
    named = [(page, "") for page in pages if urls.ignoring_slash(page.url) == key]
    is_old = any(urls.ignoring_slash(each) == key for each in job.stored.record.urls)
    if (named or is_old) and not typed.endswith("*"):
        return named
    return [(page, page.url[len(folder) :]) for page in pages if page.url.startswith(folder)]


def _assumed(
    typed: str, gone: Mapping[Owner, str], pages: Sequence[Page], job: Job, output: Path
) -> Iterator[Page]:
    """The pages that a move leads to and that the lock lacks. The next run checks them."""
    url, name = _url(typed, job), typed.partition("#")[0]
    folder = f"{job.site.url.base}/"
    if url and folder[1:] and url.startswith(folder) and not _meant(folder, pages, job):
        raise UserError(f"leave out the site's own sub-path, and write {url[len(folder) - 1 :]}")
    if url is None and name.endswith((".md", ".rst")) and not urls.is_external(name):
        if not any(page.owner.source for _, page in job.stored.record.pages.values()):
            raise UserError(f"this site's pages do not name their sources. Give the URL of {name}.")
        owners = (read_owner(name), read_owner(f"{job.site.content}/{name}"))
        new = next((each for each in owners if job.sources.tree.find(each.name)), owners[0])
        if all(page.owner not in owners for page in pages):
            yield _page(new, job.stored.record, _likely_url(new, job))
    known = set(map(urls.ignoring_slash, (*job.stored.record.urls, *job.stored.record.files)))
    for tail in sorted(set(gone.values()) or {""}) if url else ():
        each = f"{str(url).rstrip('/')}/{tail}" if tail else urls.split(str(url))[0]
        if urls.ignoring_slash(each) not in known:
            path = output / urls.to_file(each)  # `Path.is_file` raises for a long name
            is_file = os.path.isfile(path) if _is_bare(each) else _is_file(each)  # noqa: PTH113
            file = urls.to_file(f"{each}/" if _is_bare(each) and not is_file else each)
            # Only a feed that moves with its folder is sure to be one again.
            is_feed = tail and any(o.kind is OwnerKind.FEED and gone[o] == tail for o in gone)
            kind = OwnerKind.FEED if is_feed else OwnerKind.FILE
            kind = kind if is_file else OwnerKind.BUILT
            yield _page(Owner(file, kind), job.stored.record, urls.from_file(file))


class _NoContents:
    """No page can be read, so none is followed, and an id is live if something leads to it."""

    def __init__(self, ends: Iterable[str]) -> None:
        self._ids = [(path, urls.decode(fragment)) for path, _, fragment in map(urls.split, ends)]

    def ids(self, page: Page) -> Collection[str]:
        return {name for path, name in self._ids if path == page.url or not path.startswith("/")}

    def state(self, pages: Collection[Page]) -> State:
        return State({}, kinds=())
