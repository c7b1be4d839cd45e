"""The `url-*` rules about a path's form. They judge pages, not assets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.rule import Options, Threshold
from urlhygiene.lint.rules.links import on_each_page
from urlhygiene.output.documents import Document
from urlhygiene.output.links import State
from urlhygiene.site.model import Kind, Problem
from urlhygiene.slugs import is_locale, slugify, tidy
from urlhygiene.support.wording import count, listed

_DATE = re.compile(
    r"(?<=/)(?:19|20)\d\d(?:/(?:\d\d?|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)"
    r"(?:/\d\d?)?(?=/)|-\d\d-\d\d|(?=/.))",
    re.IGNORECASE,
)
_DOUBLED_EXTENSION = re.compile(r"\.(?:html?|md|markdown|rst|php)(?:\.html?)$|\.(?:html?|md)/$")
_OPAQUE = re.compile(
    r"(?:(?:post|page|article|item|node|entry|id|p)[-_]?)?\d+|(?=.*\d)[0-9a-f]{16,}"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    re.IGNORECASE,
)


def structure(built: BuiltSite, _: Options) -> Iterator[Problem]:
    for document in built.pages(Kind.CONTENT, Kind.LISTING):
        page = document.page
        first, slash, rest = urls.decode(page.url[1:]).partition("/")
        path = slash + rest if is_locale(first, page.language) else f"/{first}{slash}{rest}"
        faults = {
            "upper case": path != path.lower(),
            "an underscore": "_" in path,
            "a space": " " in path,
            "special characters": any(map(_is_special, path)),
            "a double slash": "//" in path,
            "a doubled extension": _DOUBLED_EXTENSION.search(path),
        }
        if found := [fault for fault, present in faults.items() if present]:
            if page.meta.slug and page.meta.slug != tidy(page.meta.slug):
                fix = f"Change its slug to {tidy(page.meta.slug)}; the old URL will redirect."
            elif built.has_sources and page.kind is Kind.CONTENT:
                fix = "Rename it, give it a title, or set slugs.tidy_paths. The URL will redirect."
            else:
                fix = "Use lower-case words and hyphens, and redirect the old URL."
            message = f"{page.url} has {listed(found, 6)}."
            yield Problem("url-structure", page.url, message, fix, clues=(page.meta.slug,))


def _is_special(char: str) -> bool:
    return char not in "/-._ " and unicodedata.category(char)[0] not in "LMN"


class LengthOptions(Options, frozen=True):
    """The settings of url-length."""

    warn_at: Threshold = 75
    error_above: Threshold = 100
    max_depth: Threshold = 4


def length(built: BuiltSite, options: LengthOptions) -> Iterator[Problem]:
    for document in built.pages(Kind.CONTENT, Kind.LISTING):
        url = document.page.url
        size, depth = len(urls.decode(url)), len(urls.segments(_DATE.sub("date", url)))
        if size >= options.warn_at or size > options.error_above:
            yield Problem(
                "url-length",
                url,
                f"{url} is {size} characters long.",
                f"Keep it under {options.warn_at}, with a shorter slug or folder names.",
                severity="error" if size > options.error_above else None,
                subject="length",
            )
        if depth > options.max_depth:
            fix = f"Keep it to {options.max_depth}, with fewer folders."
            yield Problem("url-length", url, f"{url} is {depth} levels deep.", fix, subject="depth")


def keywords(built: BuiltSite, _: Options) -> Iterator[Problem]:
    headings = Counter(document.heading for document in built.pages())
    home = built.documents.get(urls.INDEX)
    for document in built.pages(Kind.CONTENT):
        page = document.page
        # Some themes head every page with the site's name, which most add to <title> as well.
        heading = document.heading if headings[document.heading] < 3 else ""
        heading = "" if home and heading == home.heading else heading
        title = page.title or heading or _own_part(document.title, home)
        segments = [part for part in urls.segments(page.url) if not is_locale(part, page.language)]
        is_home = re.fullmatch(r"/([a-z]{2}/)?", page.url)
        if is_home or (page.slug and not page.meta.slug):  # the latter we made from the title
            continue
        if segments and (fault := _keyword_fault(segments, title, page.language)):
            suggestion = slugify(title, language=page.language)
            fix = f"Consider the slug {suggestion}." if suggestion else "Give it a slug in words."
            yield Problem("url-keywords", page.url, f"{page.url} {fault}.", fix)


def _own_part(title: str, home: Document | None) -> str:
    """A `<title>` without the site's name."""
    separator = r" [|–—·-] "
    shared = re.split(separator, home.title) if home else []
    return next((part for part in re.split(separator, title) if part not in shared), "")


def _keyword_fault(segments: list[str], title: str, language: str) -> str | None:
    def words(text: str) -> list[str]:
        return slugify(text, language=language, script="ascii", fillers=(), max_length=240).split(
            "-"
        )

    name, in_title, in_url = segments[-1], words(title), words(" ".join(segments))
    if words(name) == in_title:
        return None
    if _OPAQUE.fullmatch(name):
        return "has an id where words should be"
    if not any(in_title):
        return None
    meaningful = slugify(title, language=language, script="ascii", max_length=240).split("-")
    if name.lower() in ("".join(in_title), "".join(meaningful)) and in_title[1:]:
        # "HTTP/2" and "Node.js" are one name each.
        return "runs the words of its title together" if " " in title.strip() else None
    initials = {
        "".join(word[0] for word in found) for found in (in_title, meaningful) if all(found)
    }
    shared = (
        a[:4] == b[:4] or (len(a) > 2 and a in b) or (len(b) > 2 and b in a)
        for a in meaningful
        for b in in_url
    )
    if any(shared) or initials & {*in_url, *(word.removesuffix("s") for word in in_url)}:
        return None
    return f"has no word of its title, {title!r}"


def date(built: BuiltSite, _: Options) -> Iterator[Problem]:
    dated = sorted(d.page.url for d in built.pages(Kind.CONTENT) if _DATE.search(d.page.url))
    if dated:
        message = f"{count(len(dated), 'URL')} with a date, such as {dated[0]}."
        fix = (
            "A date makes a page look old. Consider a pattern without one; old URLs will redirect."
        )
        yield Problem("url-date", "", message, fix)


def repeated(built: BuiltSite, _: Options) -> Iterator[Problem]:
    fix = "Look for a relative link or a base URL that should start with a slash."
    for document in built.pages():
        url = document.page.url
        segments = urls.segments(url)
        # `guide/guide.md` is a fair name for a page.
        if run := _repeated_run(segments[:-1]) or _repeated_run(segments, shortest=2):
            yield Problem("url-repeated", url, f"{url} repeats /{run}/.", fix)
    for link in built.links:
        if link.destination.state is State.MISSING and (
            run := _repeated_run(urls.segments(link.url))
        ):
            message = f"the link to {link.url} repeats /{run}/."
            yield from on_each_page("url-repeated", link, message, fix)


def _repeated_run(segments: list[str], shortest: int = 1) -> str | None:
    for size in range(shortest, min(len(segments) // 2, 8) + 1):
        for at in range(len(segments) - 2 * size + 1):
            run = segments[at : at + size]
            if run == segments[at + size : at + 2 * size] and not "".join(run).isdigit():
                return "/".join(run)
    return None
