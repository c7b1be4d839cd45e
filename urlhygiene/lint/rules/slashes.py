"""The `url-trailing-slash` rule."""

from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.rule import Options
from urlhygiene.lint.rules.links import on_each_page
from urlhygiene.output.documents import Document
from urlhygiene.output.links import LinkState
from urlhygiene.site.model import Kind, Problem
from urlhygiene.support.wording import count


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

    for link in built.links:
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
