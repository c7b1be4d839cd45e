"""The rules about what search engines are told: `canonical` and `sitemap`."""

from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.rule import Options
from urlhygiene.output import sitemap
from urlhygiene.output.documents import Document
from urlhygiene.output.links import LinkState
from urlhygiene.site import parameters
from urlhygiene.site.model import Kind, Problem, Severity


def canonical(built: BuiltSite, _: Options) -> Iterator[Problem]:
    for document in built.pages():
        url = document.page.url
        for subject, fault, fix in _canonical_faults(document, built):
            severity: Severity | None = "warning" if subject in ("missing", "pagination") else None
            clues = ("canonical",) if document.page.meta.canonical or not built.has_sources else ()
            message = f"{url} {fault}."
            yield Problem(
                "canonical", url, message, fix, "", severity, subject, clues=clues, group=subject
            )


def _canonical_faults(document: Document, built: BuiltSite) -> Iterator[tuple[str, str, str]]:
    found = document.canonicals
    if not found and built.wants_canonicals and not document.noindex:
        yield "missing", "has no canonical", 'Add <link rel="canonical"> to the head.'
    if len(found) > 1:
        yield "several", f"has {len(found)} canonicals", "Keep one."
    if not all(each.in_head for each in found):
        yield "placement", "has a canonical outside <head>", "Move it; it is ignored there."
    for href in {each.href: None for each in found}:
        query = urls.split(href)[1]
        names = [name for name, _ in urls.parameters(query)] if query else []
        if any(parameters.is_session(name) or parameters.is_tracking(name) for name in names):
            yield "junk", f"has a canonical with junk parameters, {href}", "Remove them."
        if not urls.is_external(href):
            yield "relative", f"has a relative canonical, {href!r}", "Write the full URL."
        elif (local := built.canonical_url.local(href)) and _continues(document, local):
            fix = "Name the page itself, or search engines may pass over the posts on it."
            yield "pagination", "has the first page of its listing as its canonical", fix
        elif local and (fault := _unserved(local, built)):
            fix = "Name a live page."
            yield f"target:{local}", f"has the canonical {local}, which {fault}", fix


def _continues(document: Document, url: str) -> bool:
    page, start = document.page, urls.drop_index(url).removesuffix(".html")
    is_same = urls.ignoring_html(page.url) == urls.ignoring_html(url)
    return page.kind is Kind.AUXILIARY and page.url.startswith(start) and not is_same


def _unserved(url: str, built: BuiltSite) -> str | None:
    destination = built.router.route(*urls.split(url)[:2])
    target = built.documents.get(destination.file or "")
    if destination.state is LinkState.MOVED or (target and target.refresh is not None):
        return "redirects"
    return "does not exist" if destination.state in (LinkState.MISSING, LinkState.GONE) else None


def sitemap_entries(built: BuiltSite, _: Options) -> Iterator[Problem]:
    if built.sitemap is None:
        return
    site, listed = built.canonical_url, set()
    for entry in built.sitemap:
        url = site.local(entry.location)
        listed.add(url and built.router.route(urls.split(url)[0]).file)
        if fault := _entry_fault(url, built) if url else f"is not on {site}":
            yield Problem(
                "sitemap",
                url or "",
                f"the sitemap lists {url or entry.location}, which {fault}.",
                "List only live pages that are their own canonical and open to crawlers.",
                entry.file,
                subject=fault if url else entry.location,
                line=entry.line,
            )
    for document in built.pages(Kind.CONTENT):
        if document.page.file not in listed and sitemap.belongs(document, site, built.robots):
            url = document.page.url
            message, fix = f"{url} is not in the sitemap.", "Add it, or mark the page noindex."
            yield Problem("sitemap", url, message, fix, severity="warning", subject="omitted")


def _entry_fault(url: str, built: BuiltSite) -> str | None:
    site = built.canonical_url
    if fault := _unserved(url, built):
        return fault
    if built.robots.blocks(site.base + url):
        return "is blocked by robots.txt"
    destination = built.router.route(urls.split(url)[0])
    document = built.documents.get(destination.file or "")
    if document and document.noindex:
        return "is marked noindex"
    canonicals = document.canonicals if document else ()
    full = [each.href for each in canonicals if urls.is_external(each.href)]
    if full and not site.is_same(full[0], urls.drop_index(url)):
        return "is not canonical"
    return "redirects" if destination.state is LinkState.SLASH and not full else None
