"""Pelican's articles and pages as the core's pages."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from pelican.contents import Article
from pelican.readers import parse_path_metadata, path_metadata

from pelican_urlhygiene import reader
from urlhygiene.build.facade import (
    SLUG,
    Address,
    FrontMatter,
    Kind,
    Owner,
    OwnerKind,
    Page,
    Site,
    Status,
    UrlPart,
    clean_name,
    front_matter,
    located,
    read_if_present,
    replace,
    source_name,
    urls,
)

_URL_PARTS = {"{date": UrlPart.DATE, "{category": UrlPart.CATEGORY}
_STATUS = {"draft": Status.DRAFT, "hidden": Status.UNLISTED}


class Subsite(Struct, frozen=True, dict=True):
    """The main site, or one language's part of it under i18n_subsites."""

    site: Site
    settings: dict[str, Any]
    prefix: str
    """Its folder in the output, with a slash."""

    @classmethod
    def of(cls, settings: dict[str, Any], site: Site) -> "Subsite | None":
        """Return None for a subsite that is built outside the main output folder."""
        folder = source_name(settings["OUTPUT_PATH"], site.output)
        outside = folder.startswith("..")
        return None if outside else cls(site, settings, "" if folder == "." else f"{folder}/")

    @property
    def language(self) -> str:
        return str(self.settings["DEFAULT_LANG"]).lower()

    def address(self, save_as: object, url: object = None) -> Address:
        """Make an address from Pelican's two settings. If they disagree, the file decides."""
        file = self.file(save_as)
        own, path = Address.of(file), self.prefix + str(url).lstrip("/")
        if url is None or path == file:
            return own
        named = Address.of(file, path)
        is_same = named == own or urls.ignoring_html(named.url) == urls.ignoring_html(own.url)
        return named if is_same else own

    def file(self, save_as: object) -> str:
        return posixpath.normpath(self.prefix + str(save_as).replace("\\", "/"))

    def is_foreign(self, content: Any) -> bool:
        """Whether another subsite is the home of this content's language."""
        if self.prefix:  # what names no language is built in every subsite, as its own
            return content.lang != self.language or "lang" not in content.metadata
        subsites = self.settings.get("I18N_SUBSITES", ())
        return content.lang != self.language and content.lang in subsites

    def source_of(self, content: Any) -> str:
        return self._owner_at(content.source_path).name

    def members(self, posts: Iterable[Any]) -> tuple[Owner, ...]:
        return tuple(self._owner_at(post.source_path) for post in posts)

    @cached_property
    def _owner_at(self) -> Callable[[str], Owner]:
        return cache(lambda path: Owner(source_name(path, self.site.root)))

    def own(self, name: str, kind: OwnerKind) -> Owner:
        """The owner of a listing or a file, which each subsite has for itself."""
        return Owner(name, kind, self.language if self.prefix else "")


def describe(content: Any, subsite: Subsite, save_as: str) -> Page:
    source, address = subsite.source_of(content), subsite.address(save_as, content.url)
    with located(source):
        meta = _front_matter(content, subsite.settings)
    translations = sorted(map(subsite.source_of, content.translations))
    is_foreign, date = subsite.is_foreign(content), _date_of_post(content)
    fallbacks = tuple(Owner(each, language=content.lang) for each in translations)
    return Page(
        Owner(source, language=subsite.language if is_foreign else ""),
        address,
        address,
        Kind.NOT_FOUND if address.file == f"{subsite.prefix}404.html" else Kind.CONTENT,
        status_of(content),
        source,
        Path(content.source_path),
        meta,
        language=content.lang,
        title_language=_title_language(content, subsite.site),
        pattern=_pattern(content, subsite),
        url_parts=_url_parts(content, subsite.settings),
        date=str(date.date()) if date else "",
        due=_due(content, subsite.settings),
        translation_group="" if is_foreign else min([source, *translations]),
        stands_in_for=() if is_foreign else fallbacks,
    )


def page_addresses(generator: Any, subsite: Subsite) -> Iterator[Address]:
    """Read the pages early, so that a first build gives none of their addresses to a post."""
    settings = subsite.settings
    for name in generator.get_files(settings["PAGE_PATHS"], exclude=settings["PAGE_EXCLUDES"]):
        try:
            page = generator.readers.read_file(generator.path, name, context=generator.context)
            yield subsite.address(page.save_as, page.url)
        except Exception:  # Pelican reports it when it gets there
            continue


def _date_of_post(content: Any) -> datetime | None:
    return getattr(content, "date", None) if isinstance(content, Article) else None


def _due(content: Any, settings: dict[str, Any]) -> datetime | None:
    """A post's date, if the settings make it a draft until then."""
    is_draft = str(content.metadata.get("status")).lower() == "draft"
    return None if is_draft or settings["WITH_FUTURE_DATES"] else _date_of_post(content)


def held_back(content: Any, subsite: Subsite) -> list[str]:
    """The sources of a post whose date has not come, and of the files that it links to."""
    if content.status != "draft" or not _due(content, subsite.settings):
        return []
    files = (f"{subsite.site.content}/{name}" for name in content.get_static_links())
    return [subsite.source_of(content), *map(clean_name, files)]


def _title_language(content: Any, site: Site) -> str:
    """Choose one language for translations with one title, as Pelican pairs them by slug."""
    others = [other.lang for other in content.translations if other.title == content.title]
    languages: list[str] = [content.lang, *others]
    return site.language if site.language in languages else min(languages)


def status_of(content: Any) -> Status:
    return _STATUS.get(content.status, Status.LISTED)


def move(content: Any, page: Page, first_url: str, subsite: Subsite) -> None:
    def local(url: str) -> str:
        return urls.decode(url[1:]).removeprefix(subsite.prefix)

    if page.slug:
        content.slug = content.metadata["slug"] = page.slug
    url = content.url
    if subsite.address(content.save_as, url) != page.address:  # tidied folder names
        content.override_url = local(page.url)
        content.override_save_as = page.file.removeprefix(subsite.prefix)
        url = content.url
    first = local(first_url)
    if url.endswith(urls.INDEX) and first.endswith("/"):
        first += urls.INDEX
    content.first_url = url if first_url == page.url else first
    is_kept = first_url == page.url or page.pattern is None
    content.first_slug = getattr(content, "slug", "") if is_kept else page.slug_at(first_url)


def _pattern(content: Any, subsite: Subsite) -> Address | None:
    if hasattr(content, "override_url") or hasattr(content, "override_save_as"):
        return None
    slug, content.slug = getattr(content, "slug", ""), SLUG
    try:
        pattern = subsite.address(content.save_as, content.url)
    finally:
        content.slug = slug
    return pattern if pattern.file.count(SLUG) == 1 else None


def _url_parts(content: Any, settings: dict[str, Any]) -> tuple[UrlPart, ...]:
    pattern = str(settings.get(f"{type(content).__name__.upper()}_SAVE_AS"))
    return tuple(part for field, part in _URL_PARTS.items() if field in pattern)


def _front_matter(content: Any, settings: dict[str, Any]) -> FrontMatter:
    fields = {key.lower(): value for key, value in content.metadata.items()}
    typed, faults = reader.read_typed(content.source_path)
    # Other readers make numbers of some scalars, and Typogrify adds markup to the title.
    fields |= {key: typed[key] for key in ("title", "slug", "id", "aliases") if key in typed}
    if "{{" in str(typed.get("slug")):  # jinja2content has filled it in
        fields["slug"] = content.metadata.get("slug")
    if settings.get("DEFAULT_DATE") == "fs" and "modified" not in typed:
        fields.pop("modified", None)  # the time of the checkout
    if "url" in fields and "save_as" not in fields:
        fault = f"url: has no save_as: beside it, so nothing is written at {fields['url']}."
        faults = [*faults, (fault, "Set both, or use slug: alone.")]
    meta = front_matter.interpret(fields, *faults)
    if settings["SLUGIFY_SOURCE"] != "title":  # which makes each file's name its chosen slug
        return replace(meta, slug=content.slug)
    is_derived = meta.slug and "slug" not in typed and not _has_chosen_slug(content, settings)
    return replace(meta, is_slug_derived=True) if is_derived else meta


def _has_chosen_slug(content: Any, settings: dict[str, Any]) -> bool:
    """Whether the slug comes from the file's path or its fields. Some readers make one up."""
    path, name = Path(content.source_path), content.get_relative_source_path()
    from_path = parse_path_metadata(name, settings) | path_metadata(path, name, settings)
    field = re.compile(r"""^\W*slug\W*[:=]|name=["']?slug\b""", re.IGNORECASE | re.MULTILINE)
    return "slug" in from_path or field.search(read_if_present(path)) is not None
