"""The `link-*` rules."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.rule import Options, Threshold
from urlhygiene.output.documents import Document
from urlhygiene.output.links import Destination, Link, LinkState
from urlhygiene.output.outside_links import EmptyGlob, OutsideLink
from urlhygiene.site import parameters
from urlhygiene.site.model import Kind, Page, Problem
from urlhygiene.support.values import replace
from urlhygiene.support.wording import listed


def on_each_page(
    rule: str, link: Link, message: str, fix: str, subject: str = "", *clues: str
) -> Iterator[Problem]:
    """Yield a problem for each page with this link. `subject` defaults to the link's text."""
    written = link.href.rest
    clues = (written, urls.decode(written), *clues)
    # A template spells one link in many ways, or gives one relative link many targets.
    href = link.href
    group = written if href.relative else urls.join(link.url[1:], href.query, href.fragment)
    for page in link.pages:
        yield Problem(
            rule,
            page.url,
            message,
            fix,
            subject=subject or written.partition("#")[0] or link.text,
            target=link.url,
            clues=clues,
            group=group or link.url,
        )


def _in_its_file(rule: str, link: OutsideLink, fault: str, fix: str) -> Problem:
    message, target = f"the link {link.written} {fault}.", urls.split(link.url)[0]
    return Problem(rule, "", message, fix, link.file, None, link.url, target, line=link.line)


def internal(built: BuiltSite) -> Iterator[Link]:
    """Yield the links into the site, but for what only looks like one, as in a script."""
    for link in built.links:
        if link.destination.state is not LinkState.OUTSIDE and link.role != "hint":
            is_unfilled = "{{" in link.text or "{%" in link.text
            kinds = (built.documents[page.file].page.kind for page in link.pages)
            if not (is_unfilled and all(kind is Kind.FILE for kind in kinds)):
                yield link


def broken(built: BuiltSite, _: Options) -> Iterator[Problem]:
    yield from _broken_outside(built)
    yield from _without_sub_path(built)
    for link in internal(built):
        if link.destination.state is LinkState.GONE:
            message = f"the {link.role} {link.url} leads to a retired page."
            yield from on_each_page("link-broken", link, message, "Remove it, or link to another.")
        elif link.destination.state is LinkState.MISSING:
            if f"{link.url}/".startswith(built.elsewhere) or _is_404_pages_own(built, link):
                continue
            message = f"the {link.role} {link.url} has no target."
            name = urls.decode(posixpath.basename(link.url))
            yield from on_each_page("link-broken", link, message, built.adviser.fix(link), "", name)
        elif in_app := _in_apps(built, link):
            message = f"the link to {link.url} finds no page, as a click in an app skips redirects."
            fix = f"Link to {link.destination.moved_to}."
            yield from on_each_page("link-broken", replace(link, pages=in_app), message, fix)


def _is_404_pages_own(built: BuiltSite, link: Link) -> bool:
    """Whether a 404 page names itself or a translation as `/404/`, which rightly answers 404."""
    kinds = {built.documents[page.file].page.kind for page in link.pages}
    return kinds == {Kind.NOT_FOUND} and link.url.rstrip("/").endswith("/404")


def _broken_outside(built: BuiltSite) -> Iterator[Problem]:
    """Report the dead links in files that are no pages of the site."""
    rule = "link-broken"
    for link in built.outside_links:
        if isinstance(link, EmptyGlob):
            message, fix = "no file matches this glob, so no link was checked.", "Correct it."
            yield Problem(rule, "", message, fix, link.glob, "warning", link.glob)
            continue
        path, _, fragment = urls.split(link.url)
        target = _page_for_fragment(built, link.destination)
        if link.destination.state is LinkState.GONE:
            yield _in_its_file(rule, link, "leads to a retired page", "Link to another.")
        elif link.destination.state is LinkState.MISSING:
            yield _in_its_file(rule, link, "has no target", built.adviser.on_url(path))
        elif target and (name := _missing_id(target, fragment)):
            fix = built.adviser.on_anchor(target.page.url, name)
            yield _in_its_file(rule, link, f"names an id that {target.page.url} lacks", fix)


def _in_apps(built: BuiltSite, link: Link) -> list[Page]:
    """Return the pages with a link to a moved page which their own router will follow."""
    _, file, moved_to, *_ = link.destination
    if not moved_to or link.role != "link" or link.href.origin or file not in built.documents:
        return []
    is_live = built.router.route(link.url).state is not LinkState.MOVED
    return [] if is_live else [page for page in link.pages if built.documents[page.file].is_app]


def _without_sub_path(built: BuiltSite) -> Iterator[Problem]:
    """Report rooted links that leave the site, but would be live with its sub-path added."""
    site = built.router.site
    for link in built.links if site.base else ():
        is_rooted = link.destination.state is LinkState.OUTSIDE and not link.href.origin
        is_ours_too = is_rooted and link.url != "/" and built.router.catalog.find(link.url)
        if is_ours_too and link.role != "hint":
            message = f"the {link.role} {link.url} leaves this site, which is at {site.base}/."
            fix = f"Did you mean {site.base}{link.url}?"
            for problem in on_each_page("link-broken", link, message, fix):
                yield replace(problem, severity="info")


def anchor(built: BuiltSite, _: Options) -> Iterator[Problem]:
    for redirect in built.router.redirects.exact:
        path, _query, fragment = urls.split(redirect.target or "")
        target = built.documents.get(built.router.catalog.file_at.get(path, ""))
        if target and _missing_id(target, fragment):
            message = f"{redirect.old} redirects to {path}, which has no anchor #{fragment}."
            fix = "Correct the redirect, or put the id back."
            yield Problem("link-anchor", path, message, fix, subject=f"#{fragment}")
    for link in internal(built):
        target = _page_for_fragment(built, link.destination) if link.role == "link" else None
        if target and (name := _missing_id(target, link.href.fragment)):
            message = f"{target.page.url} has no anchor #{name}."
            fix = built.adviser.on_anchor(target.page.url, name)
            yield from on_each_page("link-anchor", link, message, fix, f"#{name}", f"#{name}")


def _page_for_fragment(built: BuiltSite, destination: Destination) -> Document | None:
    """Return the page that must have a link's id. None if its ids are encrypted or moved.

    A theme may keep its link to skip the menu on the 404 page, which has no content to skip to.
    """
    target = built.documents.get(destination.file or "")
    if target is None or target.page.meta.has_password or target.page.kind is Kind.NOT_FOUND:
        return None
    return target if target.refresh is None and destination.keep_fragment else None


def _missing_id(target: Document, fragment: str) -> str | None:
    """Return the id that a fragment names, if the page lacks it."""
    written = fragment.partition(":~:")[0]  # the rest is a text fragment
    if written.lower() in ("", "top") or written.startswith(("!", "/")):  # or a script's route
        return None
    name = urls.decode(written)
    return name if target.ids.isdisjoint({written, name}) else None


def redirected(built: BuiltSite, _: Options) -> Iterator[Problem]:
    for each in built.outside_links:
        if isinstance(each, OutsideLink) and each.destination.state is LinkState.MOVED:
            fix = f"Link to {each.mended}" if each.mended else "Link to where it redirects."
            yield _in_its_file("link-redirected", each, "is an old URL", fix)
    for link in internal(built):
        state, file, moved_to, _keep_query, is_page = link.destination
        target, is_moved = built.documents.get(file or ""), state is LinkState.MOVED
        if not (is_moved or (target and target.refresh and target.page not in link.pages)):
            continue
        old = link.url if is_page else urls.join(link.url, "", urls.respell(link.href.fragment))
        message = f"the link to {old} uses an old {'URL' if is_page else 'anchor'}."
        new = moved_to or (file and is_moved and built.router.catalog.url_of(file))
        fix = f"Link to {new}." if new else "Link to where it redirects."
        if moved_to and built.has_sources:
            fix = f"The built page leads to {moved_to}. Update the source when it suits you."
        in_app = {page.file for page in _in_apps(built, link)}
        pages = [page for page in link.pages if page.file not in in_app]
        clue = f"#{link.href.fragment}" if link.href.fragment else ""
        yield from on_each_page(
            "link-redirected", replace(link, pages=pages), message, fix, "", clue
        )


class ParameterOptions(Options, frozen=True):
    """The settings of link-parameters."""

    max_parameters: Threshold = 3
    max_variants: Threshold = 5


def parameter_use(built: BuiltSite, options: ParameterOptions) -> Iterator[Problem]:
    rule = "link-parameters"
    variants: dict[str, set[tuple[tuple[str, str], ...]]] = defaultdict(set)
    for link in internal(built):
        if link.role != "link" or not link.href.query:
            continue
        is_button = all(_names(link.href.query, page) for page in link.pages)
        pairs = urls.parameters(link.href.query)
        pairs = [pair for pair in pairs if pair[0].lower() not in parameters.SEARCH_AND_PAGINATION]
        names = [name for name, _ in pairs]
        query = f"?{link.href.query}"
        if found := list(filter(parameters.is_session, names)):
            message = f"the link to {link.url} carries a session id, {found[0]}."
            problems = on_each_page(rule, link, message, "Remove it.", query, f"{found[0]}=")
            yield from (replace(problem, severity="error") for problem in problems)
        elif found := list(filter(parameters.is_tracking, names)):
            message = f"the link to {link.url} carries tracking parameters: {listed(found)}."
            fix = "Remove them; inside a site they spoil its analytics."
            yield from on_each_page(rule, link, message, fix, query, f"{found[0]}=")
        elif len(names) > options.max_parameters and not is_button:
            message = f"the link to {link.url} has {len(names)} parameters."
            fix = f"Keep it to {options.max_parameters}."
            yield from on_each_page(rule, link, message, fix, query, f"?{names[0]}=")
        if pairs and not is_button and (target := built.documents.get(link.destination.file or "")):
            variants[target.page.url].add(tuple(sorted(pairs)))
    for url, queries in variants.items():
        if len(queries) > options.max_variants:
            message = f"{url} is linked with {len(queries)} different queries."
            fix = "Crawlers take each for another page. Use fragments, or one link."
            yield Problem(rule, url, message, fix, subject="variants")


def _names(query: str, page: Page) -> bool:
    """Whether a query says which page it comes from, as those of edit and feedback buttons do."""
    own = (page.url, page.native.url, posixpath.splitext(page.copied_to or page.source)[0])
    names = {segments[-1] for url in own if (segments := urls.segments(url))} or {"index"}
    paths = (re.sub(r"\.\w+$", "", value) for _, value in urls.parameters(query))
    return any(not names.isdisjoint(path.split("/")) for path in paths)


def encoding(built: BuiltSite, _: Options) -> Iterator[Problem]:
    for link in internal(built):
        written = link.text.strip().partition("#")[0]
        is_broken = link.destination.state is LinkState.MISSING  # and no encoding would mend it
        if link.role == "link" and not is_broken and (" " in written or not written.isascii()):
            # Pelican writes the URLs of its own pages raw, which no author can help.
            pages = built.router.catalog.page_of
            if not (built.has_sources and link.destination.file in pages and " " not in written):
                fault = "a raw space" if " " in written else "raw non-ASCII characters"
                message = f"the link {written} has {fault}."
                fix = f"Write it as {urls.encode_pattern(written)}."
                yield from on_each_page("link-encoding", link, message, fix)
