"""What an adapter would have been told by its generator, worked out from the built files."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

import msgspec

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.folder.kinds import LANGUAGE_FOLDER
from urlhygiene.folder.reading import Found
from urlhygiene.html.our_markup import SCRIPTS
from urlhygiene.output import robots, sitemap
from urlhygiene.record.model import Record
from urlhygiene.record.public import bundle
from urlhygiene.record.targets import Target, UrlTarget, target_at
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.file_kinds import is_download
from urlhygiene.site.model import Address, Kind, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.files import is_scratch
from urlhygiene.support.values import replace

_THEMES_FILE = re.compile(r"(?:.*/)?_(?:static|sources)/")
_VERSION = re.compile(r"/(?:v?\d{1,3}(?:\.\w+)*|20\d\d(?:\.\d+)+|latest|stable|dev|main|master)/")
_DECLARED = re.compile(rb"""<html\b[^<>]*\blang=["']?([a-z]{2})""")
_ORIGIN = "generator's redirect"
_KINDS = {
    OwnerKind.SOURCE: Kind.CONTENT,
    OwnerKind.BUILT: Kind.CONTENT,
    OwnerKind.FILE: Kind.FILE,
    OwnerKind.FEED: Kind.FEED,
}


def kind_for(owner: Owner) -> Kind:
    return _KINDS.get(owner.kind, Kind.LISTING)


def page_redirects(found: Found) -> dict[str, RedirectRule]:
    """Return the generator's refresh pages by file, less those of pagination, which come and go."""
    rules = {}
    for file, document in found.documents.items():
        page = document.page
        is_redirect = document.refresh is not None and page.kind in (Kind.CONTENT, Kind.LISTING)
        if is_redirect and (target := _target(str(document.refresh), page.url, found)):
            rules[file] = RedirectRule(page.url, target, origin=_ORIGIN)
    return rules


def homes(found: Found, rules: Iterable[RedirectRule]) -> Iterator[str]:
    """Yield where visitors start, if the home page only sends them on.

    If that is one language or version of the site, they may start at any other too.
    """
    targets = {rule.old: rule.target for rule in rules}

    def end_of(url: str) -> str:
        left = dict(targets)
        while isinstance(target := left.pop(url, None), UrlTarget):
            url = found.with_its_slash(urls.split(target.url)[0])
        return url

    yield (home := end_of("/"))
    if picker := found.documents.get(urls.INDEX) if "/" in targets else None:
        yield from (end_of(found.local(each.href, "/")) for each in picker.references)
    pages = ((file, urls.from_file(file)) for file in found.documents)
    if _VERSION.match(home):
        yield from (end_of(url) for _, url in pages if _VERSION.fullmatch(url))
    elif LANGUAGE_FOLDER.match(home):
        for file, url in pages:
            if LANGUAGE_FOLDER.fullmatch(url):
                declared = _DECLARED.search(found.output.read(file))  # `/hr/` need not be Croatian
                if not declared or url.startswith(f"/{declared[1].decode()}"):
                    yield end_of(url)


def anchor_redirects(found: Found) -> Iterator[RedirectRule]:
    """Read Zensical's `redirect.json`. One in another shape is none of our business."""
    with suppress(UserError, msgspec.DecodeError):
        data = found.output.read("redirect.json")
        for old, new in msgspec.json.decode(data, type=dict[str, str]).items():
            path, _, anchor = urls.split(urls.parse(f"/{old}"))
            if anchor and (target := _target(new, "/", found)):
                yield RedirectRule(path, target, origin=_ORIGIN, anchor=anchor)


def _target(href: str, start: str, found: Found) -> Target | None:
    """None for what we cannot read, which is then left as it is."""
    with suppress(UserError):
        href = f"https:{href}" if href.startswith("//") else href
        if urls.has_scheme(href):
            external = urls.parse_external(href)
            local = found.url.local(external) or found.built_for.local(external)
            return target_at(urls.parse(local) if local else external)
        path, query, fragment = urls.split(href)
        rooted = urls.resolve(found.url.base + start, urls.respell(path))
        if inside := found.url.inside(rooted):
            return target_at(urls.parse(urls.join(inside, query, fragment)))
    return None


def feed_pages(found: Found, left_out: Collection[str]) -> list[Page]:
    return [
        Page(Owner(file, OwnerKind.FEED), address, address, Kind.FEED, source=found.prefix + file)
        for file in found.feeds
        if file not in left_out
        for address in [Address.of(file)]
    ]


def assets(found: Found, taken: Collection[str], record: Record) -> dict[str, str]:
    """Each is its own source. What an earlier run may have written is left out."""
    themes = set(filter(_THEMES_FILE.match, found.files))
    themes.difference_update(_linked_downloads(found, record) if themes else ())
    files = (f for f in found.files if f not in taken and f not in themes)
    return {
        file: found.prefix + file
        for file in files
        if file not in (robots.FILE, bundle.FILE) and not sitemap.ANY_FILE.fullmatch(file)
        if not (is_scratch(file) or file.startswith(f"{SCRIPTS}/"))
    }


def _linked_downloads(found: Found, record: Record) -> Iterator[str]:
    """Yield the site's own downloads that Sphinx has put among the theme's files."""
    yield from map(urls.to_file, record.files)
    for document in found.documents.values():
        hrefs = (e.href for e in document.references if e.role == "link" and "_static/" in e.href)
        paths = (found.local(href, document.page.url) for href in hrefs)
        yield from filter(is_download, map(urls.to_file, paths))


def as_named(
    pages: Sequence[Page],
    owners: Mapping[str, Owner],
    titles: Mapping[str, str],
    rules: Iterable[RedirectRule],
    record: Record,
    found: Found,
) -> list[Page]:
    """The pages with their owners, and with the generator's redirects to them as their aliases."""
    olds = defaultdict(list)
    for rule in rules:
        if isinstance(rule.target, UrlTarget):
            olds[rule.target.url].append(rule.old)
    # A page that now redirects to another has become that page.
    left = {record.latest(owner): owner for owner in record.ids} if olds else {}
    at = {
        page.url: owners[page.file]
        for page in pages
        if page.kind is Kind.CONTENT and page.file in owners
    }

    members = _members(found) | {f: [e.link for e in some] for f, some in found.feeds.items()}

    def posts(page: Page) -> tuple[Owner, ...]:
        linked = members.get(page.file, ())
        return tuple(dict.fromkeys(at[url] for url in linked if url in at and url != "/"))

    def named(page: Page) -> Page:
        owner, aliases = owners[page.file], olds.get(page.url, ())
        kind = kind_for(owner)
        return replace(
            page,
            owner=owner,
            kind=kind,
            heading=titles.get(page.file, ""),
            meta=replace(page.meta, aliases=tuple(aliases)) if aliases else page.meta,
            stands_in_for=tuple(left[url] for url in aliases if url in left),
            members=posts(page) if kind in (Kind.LISTING, Kind.FEED) else (),
        )

    return [named(page) if page.file in owners else page for page in pages]


def _members(found: Found) -> dict[str, list[str]]:
    """Return the URLs that each listing links to, on all of its pages."""
    kinds = (Kind.LISTING, Kind.AUXILIARY)
    pages = [e for e in found.documents.values() if e.page.kind in kinds and e.refresh is None]
    linked, members = found.kinds.members(pages), defaultdict[str, list[str]](list)
    for each in pages:
        first = each.page.kind is Kind.AUXILIARY and found.kinds.first_page(each)
        members[(first or each).page.file] += linked[each.page.file]
    return members
