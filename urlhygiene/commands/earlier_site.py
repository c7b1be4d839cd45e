"""A site as one commit would have published it, for `diff`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.git_history import layout_of
from urlhygiene.errors import UserError
from urlhygiene.matching.comparison import compare
from urlhygiene.matching.sections import Section
from urlhygiene.matching.state import PageState, Text
from urlhygiene.past.git_reader import GitReader
from urlhygiene.record.model import History
from urlhygiene.record.target import GONE
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.git import Repository
from urlhygiene.support.values import replace


def resolve(repository: Repository, name: str | None) -> str:
    deepen = " This clone is shallow: git fetch --unshallow" * repository.is_shallow
    if name is None and (commit := repository.fork_point()):
        return commit
    if name is None:
        raise UserError(f"cannot tell where this branch left the main one. Name a commit.{deepen}")
    if commit := repository.commit_named(name):
        return commit
    raise UserError(f"{name} is no commit, branch or tag of this repository.{deepen}")


class EarlierSite:
    """Its history may be behind its sources, or missing, so the sources have the last word."""

    def __init__(self, site: DryRun, repository: Repository, commit: str) -> None:
        job, self._catalog = site.job, site.plan.catalog
        self._job, self._repository, self._commit = job, repository, commit
        layout = layout_of(job)
        config = job.generator.read_config(partial(GitReader(repository, layout).read, commit))
        layout = replace(
            layout, folders=sorted({*layout.folders, *([config.content] if config else ())})
        )
        self._reader = reader = GitReader(repository, layout)
        self.files = repository.committed(reader.paths, commit)
        self.lock = reader.lock(self.files.get(layout.lock))
        self.history = History.of(self.lock.lines)
        self._rules = reader.rules(commit, self.files)
        today = dict(reader.committed)
        for changes in reader.uncommitted():
            today |= {path: after or "" for path, (_, after) in changes.items()}
        self._today = {p: each for p, each in today.items() if each and layout.is_source(p)}
        self._sources = [path for path in self.files if layout.is_source(path)]
        self.changed = [p for p in self._sources if self.files[p] != self._today.get(p)]
        """The sources that have since been edited, renamed or deleted."""

    @cached_property
    def live(self) -> Mapping[Owner, str]:
        """Each page, listing and feed, with its URL."""
        history, sources = self.history, set(self._sources)
        others = {
            owner: url
            for owner, entries in history.by_owner.items()
            if owner.name not in sources or (owner.language and owner.kind is OwnerKind.SOURCE)
            if not (owner.superseded or any(entry.settled for entry in entries))
            if (url := history.latest(owner))
            if owner in history.firsts
        }
        # A source that the commit lacks was generated, or else had been deleted with no build.
        absent = {o.source for o in others if o not in self._catalog.by_owner} - self.files.keys()
        is_known = self._job.generator.suffixes
        deleted = self._repository.deletions(absent - {""}, self._commit) if is_known else {}
        found = {owner: url for owner, url in others.items() if owner.source not in deleted}
        return found | dict(self._published())

    def _published(self) -> Iterator[tuple[Owner, str]]:
        changed, has_same_rules = set(self.changed), self._rules is self._job.rule_book.today
        for path in self._sources:
            if has_same_rules and path not in changed:
                page = self._catalog.by_owner.get(Owner(path))
                url = page.url if page else None
            else:
                url = self._url(path)
            if url:
                yield Owner(path), url

    def _url(self, path: str) -> str | None:
        """Its first that no other page held, unless it was where earlier rules let it stay."""
        text, recorded = self.text(path), self.history.latest(Owner(path))
        options, former = self._rules.urls(path, text), self._rules.former_urls(path, text)
        if options and recorded in former[:1]:
            return recorded
        free = (url for url in options if url == recorded or self._holders.get(url, path) == path)
        return next(free, options[-1] if options else None)

    @cached_property
    def _holders(self) -> dict[str, str]:
        entries = (entry for entry in self.history.entries if entry.target != GONE)
        return {entry.url: entry.owner.name if entry.owner else "" for entry in entries}

    def text(self, path: str) -> Text:
        return self._reader.text(self.files[path])

    def sections(self, path: str) -> Sequence[Section]:
        return self._rules.sections(path, self.text(path))

    def heirs(self) -> dict[Owner, Owner]:
        """Today's source for each changed one, where the text shows it."""
        new = [path for path, each in self._today.items() if each != self.files.get(path)]
        before = [PageState(Owner(p), partial(self.text, p), tuple) for p in self.changed]
        after = [
            PageState(Owner(p), partial(self._reader.text, self._today[p]), tuple) for p in new
        ]
        return {was.owner: now.owner for was, now, _ in compare(before, after)}
