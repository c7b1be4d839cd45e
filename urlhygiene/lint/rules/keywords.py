"""The `url-keywords` rule."""

import re
from collections import Counter
from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.rule import Options
from urlhygiene.output.documents import Document
from urlhygiene.site import headings
from urlhygiene.site.model import Kind, Page, Problem
from urlhygiene.slugs import is_locale, slugify

_OPAQUE = re.compile(
    r"(?:(?:post|page|article|item|node|entry|id|p)[-_]?)?\d+|(?=.*\d)[0-9a-f]{16,}"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    re.IGNORECASE,
)


def keywords(built: BuiltSite, _: Options) -> Iterator[Problem]:
    uses = Counter(document.heading for document in built.styled())
    home = built.documents.get(urls.INDEX)
    parents = {urls.folder(urls.ignoring_slash(each.page.url)) for each in built.styled()}
    for document in built.styled(Kind.CONTENT):
        page = document.page
        is_index = page.pattern is None if built.has_sources else page.url in parents
        is_home = re.fullmatch(r"/([a-z]{2}/)?", page.url)
        # A slug is the author's choice, or ours from the title. An index page can take none.
        if is_index or is_home or page.slug or page.meta.slug or page.is_copy:
            continue
        # Some themes head every page with the site's name, which most add to <title> as well.
        heading = document.heading if uses[document.heading] < 3 else ""
        heading = "" if home and heading == home.heading else heading
        title = "" if headings.is_template(page.title) else page.title
        title = title or heading or _own_part(document.title, home)
        title = title if _can_be_compared(title, page) else ""
        segments = [part for part in urls.segments(page.url) if not is_locale(part, page.language)]
        if segments and (fault := _keyword_fault(segments, title, page.language)):
            suggestion = slugify(title, language=page.language)
            advice = "Consider the slug {}." if built.has_slugs else "Consider naming it {}."
            fix = advice.format(suggestion) if suggestion else "Name it in words."
            yield Problem("url-keywords", page.url, f"{page.url} {fault}.", fix)


def _can_be_compared(title: str, page: Page) -> bool:
    """Whether a title says something, and is in the script and language of the page's URL."""
    is_other_script = urls.decode(page.url).isascii() and not slugify(title).isascii()
    is_translated = page.translation_group and not page.language.startswith("en")
    says_nothing = headings.is_generic(title) or headings.is_template(title)
    return not (is_other_script or is_translated or says_nothing)


def _own_part(title: str, home: Document | None) -> str:
    """A `<title>` without the site's name."""
    separator = r" [|–—·-] "
    shared = re.split(separator, home.title) if home else []
    return next((part for part in re.split(separator, title) if part not in shared), "")


def _keyword_fault(segments: list[str], title: str, language: str) -> str | None:
    def words(text: str) -> list[str]:
        slug = slugify(text, language=language, script="ascii", fillers=(), max_length=240)
        return slug.split("-")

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
    initials = {"".join(word[0] for word in some) for some in (in_title, meaningful) if all(some)}
    shared = (
        a[:4] == b[:4] or (len(a) > 2 and a in b) or (len(b) > 2 and b in a)
        for a in meaningful
        for b in in_url
    )
    if any(shared) or initials & {*in_url, *(word.removesuffix("s") for word in in_url)}:
        return None
    return f"has no word of its title, {title!r}"
