"""What a site is made from, today and in git."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from urlhygiene.matching.text import Text
from urlhygiene.past.git.generator import Generator
from urlhygiene.past.git.url_rules import RuleBook
from urlhygiene.past.state import Contents, Rules, State, Version
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.site.model import Page, Site
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree, clean_name, source_name
from urlhygiene.support.files import Folder, read_if_present
from urlhygiene.support.git import Repository
from urlhygiene.support.git_process import GitError, NotFetchedError

T = TypeVar("T")


class Sources(Struct, frozen=True):
    generator: Generator
    rule_book: RuleBook
    contents: Contents
    tree: SourceTree
    repository: Repository | None
    needs_git: bool
    """Whether a failure of git is an error, as it is for a command."""

    @property
    def slug_rules(self) -> SlugRules:
        return self.rule_book.today.slugs

    def with_git(self, work: Callable[[Repository | None], T]) -> tuple[T, list[str]]:
        """Do work that git can help with. If git fails, do without it and give a notice."""
        try:
            return work(self.repository), []
        except GitError as error:
            if self.needs_git and not isinstance(error, NotFetchedError):
                raise
            return work(None), [f"No old text and no dates could be read, as {error}"]


class SourceTexts:
    """The `Contents` of a site whose generator tells us its sources."""

    def __init__(
        self, site: Site, suffixes: tuple[str, ...], rules: Rules, recorded: Iterable[Owner]
    ) -> None:
        self._site, self._suffixes, self._rules, self._recorded = site, suffixes, rules, recorded
        self._tree = SourceTree(site.root)

    def state(self, pages: Collection[Page]) -> State:
        """Files that are not described yet count too, as a page may have moved to one."""
        for page in pages:
            known = self._versions.get(page.owner)
            if known is None or known.given is None:
                read = known.read if known else partial(_read, page.path)
                self._versions[page.owner] = Version(page.owner, read, self._rules, page)
        return State(dict(self._versions), list(OwnerKind), is_gone=self._tree.lacks)

    def ids(self, page: Page) -> Collection[str]:
        text = _read(page.path)
        return {each.id for each in self._rules.sections(page.source, text)} if text else ()

    @cached_property
    def _versions(self) -> dict[Owner, Version]:
        root, content = self._site.root, self._site.content
        output = f"{source_name(self._site.output, root)}/"
        files = (
            f
            for f in Folder(root / content).walk()
            if f.endswith(self._suffixes) and "/." not in f"/{f}"
        )
        names = {clean_name(f"{content}/{file}") for file in files}
        names.update(o.source for o in self._recorded if o.source.endswith(self._suffixes))
        paths = {
            Owner(name): self._tree.find(name) for name in names if not name.startswith(output)
        }
        return {
            owner: Version(owner, partial(_read, path), self._rules)
            for owner, path in sorted(paths.items())
            if path
        }


def _read(path: Path | None) -> Text | None:
    return Text(read_if_present(path)) if path else None
