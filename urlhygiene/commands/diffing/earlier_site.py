"""A site as one commit would have published it, for `diff`."""

from functools import partial

from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.git_history import layout_of
from urlhygiene.errors import UserError
from urlhygiene.past.advance import advance, find_pages
from urlhygiene.past.git.reader import GitReader
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import State, Version
from urlhygiene.record.model import Record, join
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.git import FileChange, Repository
from urlhygiene.support.values import replace


def resolve(repository: Repository, name: str | None) -> str:
    deepen = " This clone is shallow: git fetch --unshallow" if repository.is_shallow else ""
    if name is None and (commit := repository.default_branch.fork_point()):
        return commit
    if name is None:
        raise UserError(f"cannot tell where this branch left the main one. Name a commit.{deepen}")
    if commit := repository.commit_named(name):
        return commit
    raise UserError(f"{name} is no commit, branch or tag of this repository.{deepen}")


class EarlierSite:
    """Its lock may be behind its sources, or missing, so the sources have the last word."""

    def __init__(self, site: DryRun, repository: Repository, commit: str) -> None:
        job, catalog = site.job, site.plan.catalog
        layout = layout_of(job.site, job.stored, job.sources)
        config = job.sources.generator.read_config(
            partial(GitReader(repository, layout).read, commit)
        )
        folders = sorted({*layout.folders, *([config.content] if config else ())})
        reader = GitReader(repository, replace(layout, folders=folders))
        self.files = files = repository.committed(reader.paths, commit)
        self.lock = reader.lock(files.get(layout.lock)).record
        today = job.sources.contents.state(catalog.pages)
        rules = reader.rules(commit, files)
        on_disk = reader.on_disk

        def version(path: str) -> Version:
            known = today.versions.get(Owner(path))
            if known and known.rules is rules and on_disk.get(path) == files[path]:
                return known
            return Version(Owner(path), partial(reader.text, files[path]), rules)

        versions = {Owner(path): version(path) for path in files if layout.is_source(path)}
        self.changed = [
            each for o, each in versions.items() if on_disk.get(o.name) != files[o.name]
        ]
        """The sources that have since been edited, renamed or deleted."""
        # A source that the commit lacks was generated, or else had been deleted with no build.
        absent = (
            {o.source for o in self.lock.ids if o not in catalog.by_owner} - files.keys() - {""}
        )
        deleted = repository.deletions(absent, commit) if layout.suffixes else {}
        state = State(
            versions,
            [OwnerKind.SOURCE],
            catalog.by_owner.keys() - versions.keys() - {Owner(p) for p in on_disk},
            lambda o: o.name in deleted,
            is_published=True,
        )
        record = join(self.lock, reader.evidence(FileChange(None, files.get(layout.snapshot))))
        memory = Memory()
        memory.step = 1  # no page is taken to be where the lock has it
        record = advance(record, state, memory) if layout.suffixes else record
        self.live = _live(record, state)
        """Each page, listing and feed, with its URL."""
        later = (
            find_pages(record, replace(today, kinds=state.kinds), memory)
            if layout.suffixes
            else record
        )
        self.heirs = {
            owner: later.page(page_id).owner
            for owner, page_id in record.ids.items()
            if page_id in later.pages and not later.page(page_id).has_left
        }
        """The name that each page has today."""


def _live(record: Record, state: State) -> dict[Owner, str]:
    pages = ((owner, record.page(page_id)) for owner, page_id in record.ids.items())
    return {
        owner: url
        for owner, page in pages
        if page.first and not page.fate and (url := record.latest(owner))
        if owner not in state.versions or state.versions[owner].page
    }
