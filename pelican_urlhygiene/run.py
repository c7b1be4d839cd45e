"""One build of a Pelican site, across the runs that i18n_subsites nests in it."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from pelican_urlhygiene import (
    contents,
    feeds,
    internals,
    listings,
    neighbours,
    publishing,
    reader,
    statics,
)
from pelican_urlhygiene.contents import Subsite
from pelican_urlhygiene.old_sources import OldSources
from urlhygiene.build.facade import (
    Address,
    Folder,
    Inventory,
    Owner,
    Page,
    Problem,
    Purpose,
    Session,
    Site,
    SiteUrl,
    gc_paused,
    listed,
    located,
    parse_settings,
    replace,
    source_name,
    urls,
)

_ORIGINALS = ("articles", "hidden_articles", "drafts", "pages", "hidden_pages", "draft_pages")
_TRANSLATIONS = ("translations", "hidden_translations", "drafts_translations", "draft_translations")
_DISQUS = (
    "If your theme keys Disqus threads on article.url, as Pelican's own does, a moved post loses "
    "its comments. Use article.first_url there, or pin the slugs."
)


class Run:
    @gc_paused()
    def __init__(self, session: Session, settings: dict[str, Any], config: Path) -> None:
        root = config.parent
        with located("URLHYGIENE"):
            options = parse_settings(settings.get("URLHYGIENE"))
        with located("SITEURL"):
            url = SiteUrl.parse(settings["SITEURL"])  # the context's is relative in some modes
        folder = Path(settings["OUTPUT_PATH"]).absolute()
        site = Site(
            root,
            source_name(settings["PATH"], root),
            folder,
            url,
            url,
            language=settings["DEFAULT_LANG"],
            config=config,
            copied=[
                (str(fields["path"]), Path(settings["PATH"], name))
                for name, fields in settings["EXTRA_PATH_METADATA"].items()
                if "path" in fields
            ],
            purpose=publishing.purpose_of(config),
        )
        self.build = session.open(site, options, OldSources(settings, site, config.name))
        self.static_generators: list[Any] = []
        self._settings, self._left_out = settings, session.needs.left_out
        self._before = Folder(folder).dates()
        self._not_rendered: Collection[str] = ()
        self._subsites: dict[tuple[str, str], Subsite | None] = {}
        self._placed: dict[int, tuple[Any, Page]] = {}
        self._by_url: dict[str, Page] = {}
        self._reserved: list[Address] = []
        self._files: set[str] = set()
        self._written: dict[Owner, Page] = {}
        self._listings: dict[str, Page] = {}
        self._overridden: set[str] = set()
        self._post_generators: list[tuple[Any, Subsite]] = []
        self._held: set[str] = set()
        self._early: dict[str, str] = {}
        is_development = site.purpose is Purpose.DEVELOPMENT
        self._in_public = publishing.settings(root, settings) if is_development else None
        self._failed: dict[str, str] = {}
        self._problems: dict[str, Problem] = {}

    @gc_paused()
    def place(self, generator: Any) -> None:
        """Move a generator's articles, or its pages."""
        subsite = self._subsite(generator.settings)
        if subsite is None:
            return
        internals.detach_from_cache(generator)
        self._note_failures(generator)
        self._leave_out(generator)
        if hasattr(generator, "articles"):
            self._post_generators.append((generator, subsite))
        self._reserved += listings.foreseen(getattr(generator, "articles", ()), subsite)
        described = []
        for name in (*_ORIGINALS, *_TRANSLATIONS):
            for content in (each for each in getattr(generator, name, ()) if each.source_path):
                self._held.update(contents.held_back(content, subsite))
                if self._in_public and (day := publishing.held_until(content, self._in_public)):
                    self._early[subsite.source_of(content)] = day
                # i18n_subsites is about to hand these over to their own subsite.
                is_leaving = name in _TRANSLATIONS and subsite.is_foreign(content)
                if (save_as := content.save_as) and not is_leaving:
                    page = contents.describe(content, subsite, save_as)
                    if self.build.is_first:
                        page = neighbours.with_legacy_urls(page, content)
                    described.append((content, page))
                else:
                    content.first_url = content.url
                    content.first_slug = getattr(content, "slug", "")

        taken = list(self._reserved)
        if self.build.is_first and hasattr(generator, "articles"):
            taken += contents.page_addresses(generator, subsite)
        placed = self.build.place((page for _, page in described), taken)
        moved = sorted(((c, placed[page.owner]) for c, page in described), key=lambda p: p[1].owner)
        reserved = {address.file for address in self._reserved}
        slugs = {}
        for content, page in moved:
            if hasattr(content, "override_save_as"):
                self._overridden.add(page.file)  # the documented way to replace a listing
            native = getattr(content, "slug", "")
            contents.move(content, page, self.build.first_url(page), subsite)
            if native and content.in_default_lang:
                slugs[native] = content.slug
            self._placed[id(content)] = (content, page)
            self._by_url[page.url] = page
            hits_a_listing = page.file in reserved and page.file not in self._overridden
            if hits_a_listing or page.file in self._files:
                # Pelican would stop with a traceback. This way, url-collision gets to explain.
                content.override_save_as = ""
                self._written[page.owner] = page
            self._files.add(page.file)
        neighbours.rename_related_posts((content for content, _ in moved), slugs)
        for problem in listings.merged_tags(pair for pair in moved if pair[1].tracked):
            self._problems.setdefault(problem.subject, problem)  # each subsite has the same tags

    def note_written(self, path: str, context: Any) -> None:
        subsite = self._subsite(context)
        content = context.get("article") or context.get("page")
        if subsite is None:
            return
        if getattr(content, "source_path", None):
            known = self._placed.get(id(content))
            page = known[1] if known else contents.describe(content, subsite, content.save_as)
            file = subsite.file(context["output_file"])
            if page.owner in self._written and file != subsite.file(content.save_as):
                return  # a plugin's second file for it, such as a redirect
            if file != page.file:  # a plugin moved it
                page = replace(page, address=subsite.address(context["output_file"], content.url))
            self._written[page.owner] = replace(page, status=contents.status_of(content))
        elif path.endswith(urls.PAGE_SUFFIXES):
            page = listings.describe(context, subsite)
            self._listings[page.file] = page

    def note_rendered(self) -> None:
        """Note the files of earlier builds, before a plugin such as minify writes them all anew."""
        if self._before:
            now = Folder(self.build.site.output).dates()
            self._not_rendered = {file for file, _ in now.items() & self._before.items()}

    def keep_feed_ids(self, context: Any, feed: Any) -> None:
        if subsite := self._subsite(context):
            for item in feed.items:
                if page := self._by_url.get(feeds.url_of(item, subsite)):
                    feeds.keep_id(item, page.url, self.build.first_url(page))
                    feeds.keep_date(item, self.build.first_date(page))
                feeds.keep_site(item, self.build.site.url, self.build.first_address)
                item["unique_id"] = (page and self.build.feed_id(page)) or item["unique_id"]

    def inventory(self) -> Inventory:
        pages = [*self._written.values()]
        pages += (page for file, page in self._listings.items() if file not in self._overridden)
        pages += (feed for pair in self._post_generators for feed in feeds.describe(*pair))
        assets: dict[str, str] = {}
        for generator in self.static_generators:
            if subsite := self._subsite(generator.settings):
                # Pelican lists each file that a post links to, whether or not it exists.
                copied = [e for e in generator.staticfiles if Path(e.source_path).is_file()]
                assets |= {subsite.address(s.save_as).file: subsite.source_of(s) for s in copied}
                assets.update(statics.template_files(generator.settings, subsite))
                pages += statics.static_pages(copied, self._placed.values(), subsite)
        return Inventory(
            pages,
            assets,
            self._before,
            not_rendered=self._not_rendered,
            retained=(*self._settings["OUTPUT_RETENTION"], self._settings["THEME_STATIC_DIR"]),
            failed=self._failed,
            held=self._held,
            early=self._early,
            problems=list(self._problems.values()),
            keeps_old_files=True,
            if_first=list(_on_plugins_that_are_off(self._settings)),
            if_pages_move=[_DISQUS] if self._settings.get("DISQUS_SITENAME") else [],
        )

    def _subsite(self, settings: dict[str, Any]) -> Subsite | None:
        key = settings["OUTPUT_PATH"], settings["DEFAULT_LANG"]
        if key not in self._subsites:
            self._subsites[key] = Subsite.of(settings, self.build.site)
        return self._subsites[key]

    def _leave_out(self, generator: Any) -> None:
        for name in (*_ORIGINALS, *_TRANSLATIONS) if self._left_out else ():
            found = getattr(generator, name, [])
            found[:] = [
                e for e in found if Path(e.source_path or "").resolve() not in self._left_out
            ]

    def _note_failures(self, generator: Any) -> None:
        """Note the posts that Pelican could not read, as it drops them and still exits 0."""
        for name, content in generator.context["generated_content"].items():
            if content is None:
                path = Path(generator.path, name)
                source = source_name(path, self.build.site.root)
                with located(source):
                    self._failed[source] = str(reader.read_typed(str(path))[0].get("slug") or "")


def _on_plugins_that_are_off(settings: dict[str, Any]) -> Iterator[str]:
    """A `PLUGINS` that was written just for us turns off all those that Pelican used to find."""
    off = sorted(
        {name.rpartition(".")[2] for name in internals.installed_plugins()} - {"urlhygiene"}
    )
    if off and all(name.endswith("urlhygiene") for name in settings["PLUGINS"]):
        yield (
            f"Installed, but off because PLUGINS does not list them: {listed(off, len(off))}. "
            "To have them all, delete PLUGINS. If URLHYGIENE is not set, set it to {}."
        )
