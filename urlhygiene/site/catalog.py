"""The pages and files that a build serves. The output folder may hold stale ones as well."""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from urlhygiene import urls
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.site.sources import clean_name


class Catalog:
    def __init__(self, pages: Sequence[Page], files: Iterable[str], content: str = ".") -> None:
        self.pages = pages
        self.unlisted: Container[str] = ()
        """The files that nothing of ours may lead to. A build knows them once it has its pages."""
        self.page_of = {page.file: page for page in pages}
        self.by_owner = {page.owner: page for page in pages if page.tracked}
        self.files = {*files, *self.page_of}
        self._content = content
        self.file_at: dict[str, str] = {}
        """The file for each path that every host answers with no redirect."""
        for file in self.files:
            path = "/" + urls.escape(file)
            self.file_at[path] = self.file_at[urls.drop_index(path)] = file
        self.file_at |= {page.url: page.file for page in pages}

    def hiding(self, unlisted: Container[str]) -> "Catalog":
        catalog = Catalog(self.pages, self.files, self._content)
        catalog.unlisted = unlisted
        return catalog

    @property
    def listed(self) -> list[Page]:
        return list(filter(self.is_listed, self.by_owner.values()))

    def is_listed(self, page: Page) -> bool:
        """Whether a page is tracked, and not unlisted."""
        return page.owner in self.by_owner and page.file not in self.unlisted

    def find(self, path: str) -> str | None:
        """The file for a path, also where the host has to add a slash or `.html`."""
        folder = path if path.endswith("/") else f"{path}/"
        variants = (path, f"{path}.html", folder, f"{folder}index.htm", f"{folder}index.php")
        return next(filter(None, map(self.file_at.get, variants)), None)

    def url_of(self, file: str) -> str:
        return self.page_of[file].url if file in self.page_of else urls.from_file(file)

    def twin_of(self, path: str) -> str | None:
        """The live URL that differs from a path only by case, a slash or `.html`."""
        return self.by_lenient_url.get(urls.ignoring_html(path))

    def page_named(self, typed: Owner) -> Page | None:
        """The page that a user means, who may name a source from the content folder too."""
        owners = [typed, *(typed._replace(name=name) for name in self.readings(typed.name))]
        return next(filter(None, map(self._by_name.get, owners)), None)

    def readings(self, typed: str) -> list[str]:
        """What a user may mean by a source's name."""
        return [clean_name(typed), clean_name(f"{self._content}/{typed}")]

    @cached_property
    def _by_name(self) -> dict[Owner, Page]:
        pages = self.by_owner.values()
        copies = {Owner(page.copied_to): page for page in pages if page.copied_to}
        return copies | {Owner(page.source): page for page in pages} | self.by_owner

    @cached_property
    def copies_of(self) -> dict[Owner, list[Page]]:
        """The copies of each untranslated page, in the other languages' parts of the site."""
        copies: dict[Owner, list[Page]] = {}
        for page in self.by_owner.values():
            if page.is_copy:
                copies.setdefault(page.owner.original, []).append(page)
        return copies

    @cached_property
    def folders(self) -> set[str]:
        return {folder for path in self.file_at for folder in urls.folders(path)}

    @cached_property
    def natives(self) -> dict[str, str]:
        """Where the generator alone would have put each listed page, and where the page is."""
        return {
            urls.ignoring_slash(page.native.url): page.url
            for page in self.pages
            if page.native.url != page.url and page.file not in self.unlisted
        }

    @cached_property
    def by_lenient_url(self) -> dict[str, str]:
        """Each proper URL, by its `urls.ignoring_html` key."""
        return {
            urls.ignoring_html(path): self.url_of(self.file_at[path])
            for path in sorted(self.file_at)
        }

    @cached_property
    def by_caseless_url(self) -> dict[str, str]:
        """Each output file, by the `urls.ignoring_case` key of its URL."""
        return {urls.ignoring_case(path): file for path, file in self.file_at.items()}
