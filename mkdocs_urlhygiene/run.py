"""One build of an MkDocs site, across the builds that static-i18n makes for each language."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, set_exclusions

from mkdocs_urlhygiene import internals, mike, neighbours, pages
from mkdocs_urlhygiene.blog import Blogs
from mkdocs_urlhygiene.old_sources import OldSources
from mkdocs_urlhygiene.sources import SourceFolders
from urlhygiene.build.facade import (
    Address,
    Folder,
    Inventory,
    Kind,
    Owner,
    OwnerKind,
    Page,
    PagesBranch,
    Session,
    Settings,
    Site,
    Status,
    private_files,
    replace,
)

_SITEMAP = "sitemap.xml"


class Run:
    def __init__(
        self,
        session: Session,
        config: MkDocsConfig,
        settings: Settings,
        folders: SourceFolders,
        branch: PagesBranch | None,
    ) -> None:
        self._config = config
        url, canonical_url, version = mike.site_urls(config)
        theme = Path(config.theme.custom_dir) if config.theme.custom_dir else None
        own = [(name, theme / name) for name in Folder(theme).walk()] if theme else []
        places = folders.root, folders.content, Path(config.site_dir)
        site = Site(*places, url, canonical_url, version, compress_sitemap=True)
        site = replace(site, config=mike.users_config(config), branch=branch, copied=own)
        has_sitemap_file = Path(config.docs_dir, _SITEMAP).is_file()
        self._has_own_sitemap = has_sitemap_file or _SITEMAP in dict(own)
        if has_sitemap_file:  # or MkDocs would write its own over it
            config.theme.static_templates.discard(_SITEMAP)
        self._stubs = neighbours.redirect_pages(config, site)
        old_sources = OldSources(config, folders)
        self.build = session.open(site, settings, old_sources, self._stubs.values())
        self._describer = pages.Describer(config, folders)
        self._private = set(private_files(settings))
        self._native_urls: dict[str, str] = {}
        internals.keep_search_exclusions(config, self._native_urls)
        self._pages: dict[Owner, Page] = {}
        self._held: set[str] = set()
        self._assets: dict[str, str] = {}

    def place(self, files: Files) -> None:
        set_exclusions(files, self._config)
        for file in _assets(files):  # under mkdocs-same-dir, ours lie among the sources
            if self._describer.source_of(file) in self._private:
                file.inclusion = InclusionLevel.EXCLUDED
        blogs = self._describer.blogs = Blogs(self._config)  # each language has its own posts
        self._held.update(map(self._describer.source_of, filter(blogs.holds_back, files)))
        described = [
            (file, self._describer.describe(file))
            for own in files
            if own.is_documentation_page()
            for file in neighbours.with_translations(own)
            if file.inclusion.is_in_serve() or blogs.has(file)
        ]
        copied = [file.dest_uri for file in _assets(files)]
        occupied = map(Address.of, [*copied, *self._config.theme.static_templates])
        placed = self.build.place({page.owner: page for _, page in described}.values(), occupied)
        for file, page in described:
            if placed[page.owner].address != page.address:
                native = file.url
                pages.move(file, placed[page.owner].address, self._config)
                self._native_urls.setdefault(file.url, native)

    def collect(self, files: Files) -> None:
        """Note what this language's build is going to write."""
        for file in files.documentation_pages(inclusion=InclusionLevel.is_in_serve):
            if file.inclusion.is_included() or (file.page and file.page.content is not None):
                page = self.build.placed(self._describer.describe(file))
                # Another plugin may have moved it after us.
                page = replace(page, address=Address.of(file.dest_uri))
                self._pages[page.owner] = pages.as_rendered(page, file, self._config)
                if download := neighbours.notebook_download(file, self._config):
                    self._assets[download] = page.source
                first = self.build.first_url(page)
                if file.page:
                    vars(file.page)["first_slug"] = page.slug_at(first)
                    guid = self.build.feed_id(page) or self.build.first_address.absolute(first)
                    neighbours.keep_first_url(file.page, first, page.url, guid, self._config)
        for file in _assets(files):
            self._assets[file.dest_uri] = self._describer.source_of(file)
            if static := self._describer.describe_static(file):
                self._pages[static.owner] = static

    def inventory(self, is_dirty: bool = False) -> Inventory:
        found = [*self._pages.values(), *neighbours.feeds(self._config)]
        found += neighbours.print_page(self._config)
        taken = {page.file for page in found}
        for name in sorted(self._config.theme.static_templates - taken):
            if name.endswith(".html"):
                owner, address = Owner(name, OwnerKind.TEMPLATE), Address.of(name)
                kind = Kind.NOT_FOUND if name == "404.html" else Kind.AUXILIARY
                found.append(Page(owner, address, address, kind, Status.UNLISTED))
        return Inventory(
            found,
            self._assets,
            siblings=neighbours.other_languages(self._config),
            redirect_pages=self._stubs,
            is_incremental=is_dirty,
            has_default_sitemap=not self._has_own_sitemap,
            held=self._held,
        )


def _assets(files: Files) -> list[File]:
    return [f for f in files if not f.is_documentation_page() and f.inclusion.is_included()]
