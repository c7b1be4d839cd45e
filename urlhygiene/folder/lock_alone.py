"""A site as its history alone describes it, for commands where no generator can be run.

Every page is taken to be where it was last published. Only the user can know better, so the pages
that a command sends away count as gone, and where it sends them counts as live.
"""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.placement import begin, recollected
from urlhygiene.build.steps import plan_only
from urlhygiene.folder.describing import kind_for
from urlhygiene.folder.generator import open_folder_job, snapshot_path
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.matching.sections import Section
from urlhygiene.matching.state import Text
from urlhygiene.past.snapshot_file import SnapshotFile
from urlhygiene.record.format import read_owner
from urlhygiene.record.model import History
from urlhygiene.record.target import PageTarget, UrlTarget
from urlhygiene.settings.config import Config
from urlhygiene.site.model import Address, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class Claim(NamedTuple):
    """What a command says of the site, as the user typed it."""

    gone: Sequence[str] = ()
    live: str = ""


def was_applied(config: Config, history: History) -> bool:
    """Whether `apply` wrote the history last, rather than a generator's plugin."""
    seen = {each.url for each in SnapshotFile(snapshot_path(config)).pages}
    sources = (
        o for o in history.by_owner if o.kind is OwnerKind.SOURCE and not _has_left(o, history)
    )
    return bool(seen) and all(history.latest(owner) in seen for owner in sources)


def dry_run(config: Config, scratch: Path, claim: Claim) -> DryRun:
    job = open_folder_job(config, scratch, SiteUrl.parse(config.site_url), Mode.DRY_RUN)
    history = job.recorded
    pages = [_page(o, history) for o in history.by_owner if not _has_left(o, history)]
    gone = {page.owner: tail for old in claim.gone for page, tail in _meant(old, pages, job)}
    pages = [page for page in pages if page.owner not in gone]
    pages += _assumed(claim.live, gone.values(), pages, job)
    targets = [each.target for each in history.entries] + [each.target for each in job.rules]
    targets += (each.target for each in (*history.anchors, *job.anchor_rules))
    ends = [each.url for each in targets if isinstance(each, UrlTarget)]
    files = (urls.to_file(url) for url in (urls.split(end)[0] for end in ends) if _is_file(url))
    assets = {file: file for file in files if urls.from_file(file) not in history.urls}
    anchors = [*ends, *(f"#{t.fragment}" for t in targets if isinstance(t, PageTarget)), claim.live]
    job = replace(job, other_texts=_NoTexts(anchors), snapshots=())
    # Nothing is followed: the user's word is all the evidence that there is.
    placement = recollected(job, begin(job), pages)
    placement = replace(placement, pages={page.owner: page for page in pages})
    return DryRun(job, plan_only(job, placement, Inventory(pages, assets)), None)


def _has_left(owner: Owner, history: History) -> bool:
    is_settled = any(entry.settled for entry in history.by_owner[owner])
    return is_settled or owner.superseded > 0 or history.latest(owner) is None


def _is_file(url: str) -> bool:
    return bool(posixpath.splitext(url)[1]) and not url.endswith(urls.PAGE_SUFFIXES)


def _page(owner: Owner, history: History, url: str = "") -> Page:
    url = url or history.latest(owner) or ""
    is_bare = not (url.endswith("/") or posixpath.splitext(url)[1])
    address = Address(url, urls.to_file(url) + ".html" * is_bare)
    if owner.kind is OwnerKind.BUILT and owner.name != address.file:  # the user has moved it
        address = Address.of(owner.name)
    members = history.posts.get(owner, ())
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
    is_old = any(urls.ignoring_slash(each) == key for each in job.recorded.urls)
    if (named or is_old) and not typed.endswith("*"):
        return named
    return [(page, page.url[len(folder) :]) for page in pages if page.url.startswith(folder)]


def _assumed(typed: str, tails: Collection[str], pages: Sequence[Page], job: Job) -> Iterator[Page]:
    """The pages that a move leads to and that the history lacks. The next run checks them."""
    url, name = _url(typed, job), typed.partition("#")[0]
    if url is None and name.endswith((".md", ".rst")) and not urls.is_external(name):
        owners = (read_owner(name), read_owner(f"{job.site.content}/{name}"))
        new = next((each for each in owners if job.tree.find(each.name)), owners[0])
        if all(page.owner not in owners for page in pages):
            stem = posixpath.splitext(new.name.removeprefix(f"{job.site.content}/"))[0]
            yield _page(new, job.recorded, urls.from_file(f"{stem}/{urls.INDEX}"))
    known = {urls.ignoring_slash(each) for each in job.recorded.urls}
    for tail in sorted(set(tails) or {""}) if url else ():
        each = f"{str(url).rstrip('/')}/{tail}" if tail else urls.split(str(url))[0]
        if urls.ignoring_slash(each) not in known:
            is_folder = not (each.endswith("/") or posixpath.splitext(each)[1])
            file = urls.to_file(each + "/" * is_folder)
            kind = OwnerKind.FILE if _is_file(each) else OwnerKind.BUILT
            yield _page(Owner(file, kind), job.recorded, urls.from_file(file))


class _NoTexts:
    """No page can be read, so an id counts as live where something leads to it."""

    def __init__(self, ends: Iterable[str]) -> None:
        self._ids = [(path, urls.decode(fragment)) for path, _, fragment in map(urls.split, ends)]

    def ids(self, page: Page) -> Collection[str]:
        return {name for path, name in self._ids if path == page.url or not path.startswith("/")}

    def owners(self, pages: Iterable[Page]) -> Collection[Owner]:
        return ()

    def text(self, owner: Owner) -> Text | None:
        return None

    def of_page(self, page: Page) -> Text | None:
        return None

    def urls(self, owner: Owner) -> Sequence[str]:
        return ()

    def sections(self, owner: Owner) -> Sequence[Section]:
        return ()

    def still_fits(self, owner: Owner, fingerprint: Fingerprint) -> bool:
        return True

    def fingerprint(self, owner: Owner) -> Fingerprint | None:
        return None
