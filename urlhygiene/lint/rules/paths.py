"""The `url-*` rules about a path's form. They judge pages, not assets."""

import re
import unicodedata
from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.rule import Options, Threshold
from urlhygiene.lint.rules.links import internal, on_each_page
from urlhygiene.output.documents import Document
from urlhygiene.output.links import LinkState
from urlhygiene.site.model import Kind, Page, Problem, Severity, UrlPart
from urlhygiene.slugs import is_locale, tidy
from urlhygiene.support.wording import count, listed

_DATE = re.compile(
    r"(?<=/)(?:19|20)\d\d(?:/(?:\d\d?|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)"
    r"(?:/\d\d?)?(?=/)|-\d\d-\d\d|(?=/.))",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"(?:\.(?:html?|md|markdown|rst|php))+$")
_DOUBLED_EXTENSION = re.compile(r"\.(?:html?|md|markdown|rst|php)(?:\.html?)$|\.(?:html?|md)/$")


def structure(built: BuiltSite, _: Options) -> Iterator[Problem]:
    for document in built.styled(Kind.CONTENT, Kind.LISTING):
        page = document.page
        parts = urls.decode(page.url).split("/")
        path = "/".join(each for each in parts if not (each and is_locale(each, page.language)))
        if found := _faults(path):
            cure = "Use lower-case words and hyphens."
            if built.has_sources and page.kind is Kind.CONTENT:
                cure = _cure(page, path, has_slugs=built.has_slugs)
            fix = f"{cure} The old URL will redirect."
            message = f"{page.url} has {listed(found, 6)}."
            yield Problem("url-structure", page.url, message, fix, clues=(page.meta.slug,))


def _faults(path: str) -> list[str]:
    faults = {
        "upper case": path != path.lower(),
        "an underscore": "_" in path,
        "a space": " " in path,
        "special characters": any(map(_is_special, path)),
        "a double slash": "//" in path,
        "a doubled extension": _DOUBLED_EXTENSION.search(path),
    }
    return [fault for fault, present in faults.items() if present]


def _cure(page: Page, path: str, *, has_slugs: bool) -> str:
    """What to change, which depends on the part of the URL that has the fault."""
    slug = page.meta.slug if page.has_own_slug and page.pattern else ""
    better = "/".join(map(tidy, _EXTENSION.sub("", slug).split("/")))
    is_from_files = UrlPart.FOLDER in page.url_parts
    if better != slug and (has_slugs or not is_from_files):
        return f"Change its slug to {better}."
    can_tidy = has_slugs and not _DOUBLED_EXTENSION.search(path)
    tidying = ", or set slugs.tidy_paths" if can_tidy else ""
    if not is_from_files:
        return f"Change {'the URL pattern' if page.pattern else 'its url: and save_as:'}{tidying}."
    if page.pattern is None or _faults(urls.folder(path.rstrip("/"))):
        return f"Rename its folder{tidying}."
    return f"Rename its file{', or give it a slug' if has_slugs else ''}{tidying}."


def _is_special(char: str) -> bool:
    return char not in "/-._ " and unicodedata.category(char)[0] not in "LMN"


class LengthOptions(Options, frozen=True):
    """The settings of url-length."""

    warn_at: Threshold = 75
    error_above: Threshold = 100
    max_depth: Threshold = 4


def length(built: BuiltSite, options: LengthOptions) -> Iterator[Problem]:
    for document in built.styled(Kind.CONTENT, Kind.LISTING):
        url = document.page.url
        size, depth = len(urls.decode(url)), len(urls.segments(_DATE.sub("date", url)))
        if size >= options.warn_at or size > options.error_above:
            message = f"{url} is {size} characters long."
            fix = f"Keep it under {options.warn_at}, with a shorter slug or folder names."
            severity: Severity | None = "error" if size > options.error_above else None
            yield Problem("url-length", url, message, fix, severity=severity, subject="length")
        if depth > options.max_depth:
            fix = f"Keep it to {options.max_depth}, with fewer folders."
            yield Problem("url-length", url, f"{url} is {depth} levels deep.", fix, subject="depth")


def date(built: BuiltSite, _: Options) -> Iterator[Problem]:
    dated = sorted(d.page.url for d in built.styled(Kind.CONTENT) if _DATE.search(d.page.url))
    if dated:
        message = f"{count(len(dated), 'URL')} with a date, such as {dated[0]}."
        fix = (
            "A date makes a page look old. Consider a pattern without one; old URLs will redirect."
        )
        yield Problem("url-date", "", message, fix)


def repeated(built: BuiltSite, _: Options) -> Iterator[Problem]:
    fix = "Look for a relative link or a base URL that should start with a slash."
    for document in built.styled():
        url = document.page.url
        segments = urls.segments(url)
        # `guide/guide.md` is a fair name for a page.
        if run := _repeated_run(segments[:-1]) or _repeated_run(segments, shortest=2):
            yield Problem("url-repeated", url, f"{url} repeats /{run}/.", fix)
    for link in internal(built):
        is_broken = link.destination.state is LinkState.MISSING
        if is_broken and (run := _repeated_run(urls.segments(link.url))):
            message = f"the link to {link.url} repeats /{run}/."
            yield from on_each_page("url-repeated", link, message, fix)


def _repeated_run(segments: list[str], shortest: int = 1) -> str | None:
    for size in range(shortest, min(len(segments) // 2, 8) + 1):
        for at in range(len(segments) - 2 * size + 1):
            run = segments[at : at + size]
            if run == segments[at + size : at + 2 * size] and not "".join(run).isdigit():
                return "/".join(run)
    return None


def trailing_slash(built: BuiltSite, _: Options) -> Iterator[Problem]:
    rule = "url-trailing-slash"
    for document in built.styled():
        url = document.page.url
        for canonical in document.canonicals[:1]:
            local = urls.drop_index(built.canonical_url.local(canonical.href) or url)
            if local != url and urls.ignoring_slash(local) == urls.ignoring_slash(url):
                message = f"{url} has the canonical {local}, which differs by a slash."
                fix = "Make the canonical the URL that the page is served at."
                yield Problem(rule, url, message, fix, subject="canonical", group="canonical")

    for link in internal(built):
        state, file = link.destination.state, link.destination.file
        if state is LinkState.SLASH and file and link.role == "link":
            message = f"the link to {link.url} needs a redirect for its slash."
            fix = f"Link to {built.router.catalog.url_of(file)}."
            yield from on_each_page(rule, link, message, fix)

    documents = list(built.styled(Kind.CONTENT))
    pages = (document.page for document in documents)
    if bare := sorted(p.url for p in pages if urls.from_file(p.file) == f"{p.url}/"):
        message = f"hosts add a slash to {count(len(bare), 'URL')} of a folder, such as {bare[0]}."
        fix = "End the URL pattern with a slash, or save pages as NAME.html."
        yield Problem(rule, "", message, fix, subject="folders")

    parents = {urls.folder(urls.ignoring_slash(each.page.url)) for each in built.documents.values()}
    leaves = sorted(d.page.url for d in documents if d.page.url not in parents and not _is_index(d))
    with_slash = [url for url in leaves if url.endswith("/")]
    without = [url for url in leaves if not url.endswith("/")]
    if with_slash and without:
        message = (
            f"the site mixes styles: {count(len(with_slash), 'URL')} like {with_slash[0]} "
            f"and {len(without)} like {without[0]}."
        )
        yield Problem(rule, "", message, "Use one pattern for all pages.", subject="mixed")


def _is_index(document: Document) -> bool:
    """Whether it is a folder's own page, whose URL ends in a slash under any style."""
    source = document.page.source
    is_built = source.endswith(urls.PAGE_SUFFIXES)
    return document.page.url == "/" or (not is_built and document.page.pattern is None)
