"""MkDocs' files as the core's pages."""

import posixpath
import re
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.utils import meta as mkdocs_meta

from mkdocs_urlhygiene import internals, neighbours
from mkdocs_urlhygiene.blog import Blogs
from mkdocs_urlhygiene.sources import SourceFolders
from urlhygiene.build.facade import (
    SLUG,
    Address,
    FrontMatter,
    InvalidYamlError,
    Kind,
    Owner,
    OwnerKind,
    Page,
    Status,
    UrlPart,
    UserError,
    check_size,
    clean_name,
    front_matter,
    headings,
    located,
    replace,
    urls,
)

_LOOKS_LIKE_FRONT_MATTER = re.compile(r'\s*(?:(?:-{3,}|\+{3})\s*\n[\w-]+ ?[:=]|\{\s*"title":)')
HIDING = ("noindex", "robots", "password")
_NAME = re.compile(r"[^/]+(?=/index\.html$)|[^/]+(?=\.html$)")
"""The part of an output file that a slug replaces."""


class Describer:
    def __init__(self, config: MkDocsConfig, folders: SourceFolders) -> None:
        self._config, self._folders = config, folders
        self.blogs = Blogs(config)
        self._known: dict[tuple[str, str], Page] = {}

    def source_of(self, file: File) -> str:
        return self._folders.source(file.src_uri)

    def describe(self, file: File) -> Page:
        """Describe a page as it was when first seen, before any move."""
        key = (file.src_uri, getattr(file, "locale_alternate_of", ""))
        if key not in self._known:
            self._known[key] = self.blogs.refine(self.describe_plain(file), file, self.source_of)
        return self._known[key]

    def describe_static(self, file: File) -> Page | None:
        """Describe a hand-written HTML file of the site, whose URL is tracked too."""
        path = Path(file.abs_src_path or "")
        is_own = path.is_relative_to(self._config.docs_dir) and not any(
            path.is_relative_to(folder) for folder in self._config.theme.dirs
        )
        if not (is_own and file.dest_uri.endswith(urls.PAGE_SUFFIXES)):
            return None
        address, source = Address.of(file.dest_uri), self.source_of(file)
        kind = Kind.NOT_FOUND if file.name == "404" else Kind.FILE
        owner = Owner(source, OwnerKind.FILE)
        return Page(owner, address, address, kind, source=source, path=self._path(file))

    def _path(self, file: File) -> Path | None:
        """Find the user's own file, rather than a plugin's copy of it."""
        is_copy = self._folders.is_copied or file.generated_by
        if is_copy and (own := self._folders.root / self.source_of(file)).is_file():
            return own
        return Path(file.abs_src_path) if file.abs_src_path else None

    def describe_plain(self, file: File) -> Page:
        """Describe a page, without what a blog makes of it."""
        source, address = self.source_of(file), Address.of(file.dest_uri)
        path, inherited = self._path(file), neighbours.inherited_fields(file, self._config)
        with located(source):
            text = _text(file, path)
            meta, body = read_front_matter(text, neighbours.foreign_keys(self._config))
        if neighbours.has_access_level(text, inherited, self._config):
            meta = replace(meta, has_password=True)
        meta = replace(meta, title=neighbours.with_usual_braces(meta.title, self._config))
        meta = front_matter.supplemented(meta, {k: inherited[k] for k in HIDING if k in inherited})
        usual_language = str(self._config.theme.get("language") or self._config.theme.locale)
        is_draft = not (file.inclusion.is_included() or self.blogs.has(file))
        is_draft = is_draft or neighbours.is_navigation(file, self._config)
        is_top = "/" not in getattr(file, "norm_src_uri", file.src_uri)
        page = Page(
            Owner(source),
            address,
            address,
            Kind.NOT_FOUND if is_top and file.name == "404" else Kind.CONTENT,
            Status.DRAFT if is_draft else Status.LISTED,
            source,
            path,
            meta,
            heading="" if meta.title else headings.first(body),
            language=meta.language or str(inherited.get("lang") or usual_language),
            copied_to=clean_name(f"{self._folders.content}/{file.src_uri}"),
            url_parts=(UrlPart.FOLDER,),
            pattern=None if file.name == "index" else Address.of(_NAME.sub(SLUG, address.file, 1)),
        )
        return self._translated(page, file) if hasattr(file, "locale_alternate_of") else page

    def _translated(self, page: Page, file: Any) -> Page:
        """Add a page's languages. static-i18n builds an untranslated page once for each."""
        language, plain = file.locale_alternate_of, file.norm_src_uri
        page = replace(page, language=page.meta.language or file.locale)
        stem, suffix = posixpath.splitext(plain)

        def sources(locale: str) -> list[str]:
            names = (f"{stem}.{locale}{suffix}", f"{locale}/{plain}")
            return list(map(self._folders.source, names))

        if file.locale != language:
            owner = Owner(page.source, language=language)
            return replace(page, owner=owner, stands_in_for=tuple(map(Owner, sources(language))))
        default = neighbours.i18n_plugin(self._config).default_language
        originals = [*sources(default), self._folders.source(plain)]
        fallbacks = tuple(Owner(source, language=language) for source in originals)
        return replace(page, translation_group=plain, stands_in_for=fallbacks)


def as_rendered(page: Page, file: File, config: MkDocsConfig) -> Page:
    """Add the front matter that other plugins and hooks have given a page by the end."""
    if file.page is None or file.page.content is None or not page.source:
        return page
    fields = {str(key).lower(): value for key, value in file.page.meta.items()}
    if neighbours.is_encrypted(file):
        fields["password"] = "yes"
    fields = _without(fields, neighbours.foreign_keys(config))
    return replace(page, meta=front_matter.supplemented(page.meta, fields))


def _without(fields: Mapping[str, Any], keys: Container[str]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}


def move(file: File, address: Address, config: MkDocsConfig) -> None:
    file.dest_uri = address.file
    # Not from `dest_dir`: static-i18n gives files one that lies in the project's folder.
    file.abs_dest_path = str(Path(config.site_dir, address.file))
    internals.refresh_url(file, config)


def read_front_matter(text: str, foreign: Container[str] = ()) -> tuple[FrontMatter, str]:
    """Split a source into front matter and body. What MkDocs would ignore is ignored here too."""
    try:
        if found := front_matter.read(text, boundary=mkdocs_meta.YAML_RE):
            fields, body = found
            if fields and not mkdocs_meta.get_data(text)[1]:
                raise InvalidYamlError("has a tag or a date that YAML cannot read")
            return front_matter.interpret(_without(fields, foreign)), body
    except InvalidYamlError as error:
        return _dropped(f"it {error}", "Put a value in quotes if it holds a colon."), text
    if _LOOKS_LIKE_FRONT_MATTER.match(text):
        fix = "Write YAML between two lines of just ---, from the file's first line."
        return _dropped("it does not have the form that MkDocs expects", fix), text
    fields, body = front_matter.read_fields(text)
    return front_matter.interpret(_without(fields, foreign)), body


def _dropped(cause: str, fix: str) -> FrontMatter:
    fault = (f"MkDocs ignores the front matter, because {cause}.", fix)
    return FrontMatter(unreadable=True, faults=(fault,))


def _text(file: File, path: Path | None) -> str:
    try:
        if path:
            check_size(path.stat().st_size, "the file")
        return file.content_string
    except UnicodeDecodeError:
        raise UserError("is not UTF-8, which MkDocs needs. Save the file as UTF-8.") from None
    except OSError as error:
        raise UserError(f"cannot be read ({error.strerror}). Check that it exists.") from None
