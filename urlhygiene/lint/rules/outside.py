"""What `link-broken` and `link-redirected` say of links in files that are no pages of the site."""

from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.output.links import LinkState
from urlhygiene.output.outside_links import EmptyGlob, OutsideLink
from urlhygiene.site.model import Problem


def broken(built: BuiltSite) -> Iterator[Problem]:
    for link in built.outside_links:
        if isinstance(link, EmptyGlob):
            message, fix = "no file matches this glob, so no link was checked.", "Correct it."
            yield Problem("link-broken", "", message, fix, link.glob, "warning", link.glob)
            continue
        (state, file, *_), (path, _, fragment) = link.destination, urls.split(link.url)
        target, name = built.documents.get(file or ""), urls.decode(fragment.partition(":~:")[0])
        if state is LinkState.GONE:
            yield _problem("link-broken", link, "leads to a retired page", "Link to another.")
        elif state is LinkState.MISSING:
            yield _problem("link-broken", link, "has no target", built.adviser.on_url(path))
        elif target and target.refresh is None and link.destination.keep_fragment:
            is_an_id = name.lower() not in ("", "top") and not name.startswith(("!", "/"))
            if is_an_id and name not in target.ids:
                page = target.page.url
                fix = built.adviser.on_anchor(page, name)
                yield _problem("link-broken", link, f"names an id that {page} lacks", fix)


def redirected(built: BuiltSite) -> Iterator[Problem]:
    for link in built.outside_links:
        if isinstance(link, OutsideLink) and link.destination.state is LinkState.MOVED:
            fix = f"Link to {link.mended}" if link.mended else "Link to where it redirects."
            yield _problem("link-redirected", link, "is an old URL", fix)


def _problem(rule: str, link: OutsideLink, fault: str, fix: str) -> Problem:
    message, target = f"the link {link.written} {fault}.", urls.split(link.url)[0]
    return Problem(rule, "", message, fix, link.file, None, link.url, target, line=link.line)
