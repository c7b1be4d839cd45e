"""The generator's own redirects: its refresh pages, and Zensical's `redirect.json`."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.folder.reading import Found
from urlhygiene.record.targets import Target, target_at
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.model import Kind

_ANCHORS_FILE = "redirect.json"
_ORIGIN = "generator's redirect"


def of_pages(found: Found) -> dict[str, RedirectRule]:
    """By output file. Pagination has such pages too, which come and go."""
    rules = {}
    for file, document in found.documents.items():
        page = document.page
        is_redirect = document.refresh is not None and page.kind in (Kind.CONTENT, Kind.LISTING)
        if is_redirect and (target := _target(str(document.refresh), page.url, found)):
            rules[file] = RedirectRule(page.url, target, origin=_ORIGIN)
    return rules


def of_anchors(found: Found) -> Iterator[RedirectRule]:
    """A file of that name in another shape is none of our business."""
    with suppress(UserError, msgspec.DecodeError):
        data = found.output.read(_ANCHORS_FILE)
        for old, new in msgspec.json.decode(data, type=dict[str, str]).items():
            path, _, anchor = urls.split(urls.parse(f"/{old}"))
            if anchor and (target := _target(new, "/", found)):
                yield RedirectRule(path, target, origin=_ORIGIN, anchor=anchor)


def _target(href: str, start: str, found: Found) -> Target | None:
    """None for what we cannot read, which is then left as it is."""
    with suppress(UserError):
        if urls.has_scheme(href) or href.startswith("//"):
            external = urls.parse_external(href)
            local = found.url.local(external) or found.built_for.local(external)
            return target_at(urls.parse(local) if local else external)
        path, query, fragment = urls.split(href)
        rooted = urls.resolve(found.url.base + start, urls.respell(path))
        if inside := found.url.inside(rooted):
            return target_at(urls.parse(urls.join(inside, query, fragment)))
    return None
