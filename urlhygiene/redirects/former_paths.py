"""Redirects from the sub-paths that a site has left, each in one hop to where its URL ends."""

from collections.abc import Iterator, Sequence

from urlhygiene import urls
from urlhygiene.redirects.model import Redirect, Redirects, Wildcard
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.file_kinds import is_followed
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


def with_former_paths(
    redirects: Redirects, catalog: Catalog, site: SiteUrl, former: Sequence[SiteUrl]
) -> Redirects:
    """Add redirects from the site's former sub-paths. Those on another host are left to it."""
    bases = sorted({each.base for each in former if site.is_at(each.origin)} - {site.base})
    if not bases:
        return redirects
    exact, outside = list(redirects.exact), []
    for each in (rule for base in bases for rule in _exact(base, site, redirects, catalog)):
        old = site.inside(urls.split(each.old)[0])
        if old is None:
            outside.append(each)
        elif not (catalog.find(old) or redirects.match(old, each.query)):
            paths = tuple(filter(None, map(site.inside, each.paths)))
            exact.append(replace(each, old=urls.join(old, each.query), paths=paths))

    trees, trees_outside = list(redirects.wildcards), []
    for tree in (rule for base in bases for rule in _trees(base, redirects)):
        if _holds_live(tree.prefix, site, catalog):
            continue
        if prefix := site.inside(tree.prefix):
            trees.append(replace(tree, prefix=prefix))
        else:
            trees_outside.append(tree)
    for some in (trees, trees_outside):
        some.sort(key=lambda tree: -len(tree.prefix))
    return Redirects(exact, trees, Redirects(outside, trees_outside))


def _holds_live(folder: str, site: SiteUrl, catalog: Catalog) -> bool:
    """Whether a folder of the host has the whole site below it, or some of its URLs."""
    return f"{site.base}/".startswith(folder) or site.inside(folder) in catalog.folders


def _exact(base: str, site: SiteUrl, redirects: Redirects, catalog: Catalog) -> Iterator[Redirect]:
    for each in redirects.exact:
        paths = tuple(base + path for path in each.paths)
        yield Redirect(base + each.old, each.target, paths=paths, location=each.location)
    for url in sorted(page.url for page in catalog.listed):
        yield Redirect(base + url, url, paths=tuple(urls.spellings(base + url)))
    if _holds_live(f"{base}/", site, catalog):  # so there is no rule for the whole tree
        files = filter(is_followed, catalog.files - catalog.page_of.keys())
        for url in sorted(catalog.url_of(file) for file in files if file not in catalog.unlisted):
            yield Redirect(base + url, url, paths=(base + url,))


def _trees(base: str, redirects: Redirects) -> Iterator[Wildcard]:
    for tree in redirects.wildcards:
        yield replace(tree, prefix=base + tree.prefix, spared=())
    yield Wildcard(f"{base}/", "/", keep_tail=True)
