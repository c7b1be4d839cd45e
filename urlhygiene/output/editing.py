"""Repairs links, sets canonicals and keeps old anchors, in just the pages that need it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.html import anchors, edit, our_markup
from urlhygiene.html.edit import Edit
from urlhygiene.html.scan import Canonical
from urlhygiene.output.documents import Document
from urlhygiene.output.hrefs import relative_href
from urlhygiene.output.links import Link, Router
from urlhygiene.output.tracing import Repair, Tracer
from urlhygiene.site.model import Kind
from urlhygiene.site.owner import Owner
from urlhygiene.support import files
from urlhygiene.support.text import decode
from urlhygiene.support.values import replace


class Instructions(Struct, frozen=True):
    canonicals: Mapping[str, str | None]
    """By file, the canonical to set, or None to have none. Other files keep what they have."""
    earlier_urls: Mapping[Owner, Sequence[str]]
    kept: Collection[str]
    """Files that this build did not write, and that may be the user's only copy."""
    marked: Collection[str] = ()
    """Pages to write again in any case, as they have our markup from an earlier run."""
    modules: Mapping[str, str] = {}
    """By file, the address of a script to load."""


class Edited(Struct, frozen=True):
    """The site's pages and links as they are after the edits."""

    documents: Mapping[str, Document]
    links: Sequence[Link]
    router: Router
    has_script: bool = False
    """Whether a page now loads our script."""


def edit_pages(
    documents: Mapping[str, Document], router: Router, asked: Instructions, output: files.Folder
) -> Edited:
    tracer, edited, has_script = Tracer(router), {}, False
    # A visitor can get from any page of an app to any other with no page being loaded.
    app_has_anchors = any(d.is_app and router.anchors.has(file) for file, d in documents.items())
    for file, document in documents.items():
        earlier = None if document.is_app else asked.earlier_urls.get(document.page.owner, ())
        repairs = tracer.trace(document, earlier)
        edited[file], edits = _edit_head(document, asked.canonicals)
        has_anchors = app_has_anchors if document.is_app else router.anchors.has(file)
        module = asked.modules.get(file)
        is_changed = edits or repairs or has_anchors or module or file in asked.marked
        is_generated = document.page.kind not in (Kind.FILE, Kind.NOT_FOUND)
        # A kept file, or one outside the output, is the user's.
        if is_changed and (is_generated or (file not in asked.kept and output.holds(file))):
            data = output.read(file)
            page = decode(data)
            kept = list(_keep_anchors(page.text, document, router)) if has_anchors else []
            has_script |= any(anchors.SCRIPT_FILE in each.text for each in kept)
            # A page that was not rebuilt has the tag already.
            if module and not our_markup.MODULE_TAG.search(data):
                edits.append(our_markup.add_module(document.head_end, module))
            edits += (_relink(page.text, repair) for repair in repairs)
            data = edit.apply(data, page, [*edits, *kept])
            output.write(file, data, in_place=is_generated)  # as the next build makes it anew
    return Edited(edited, tracer.links.used(), router, has_script)


def _edit_head(
    document: Document, canonicals: Mapping[str, str | None]
) -> tuple[Document, list[Edit]]:
    page, edits = document.page, list[Edit]()
    if document.refresh is not None:
        return document, edits
    if page.file in canonicals:
        href = canonicals[page.file]
        edits += edit.set_canonical(document.canonicals, document.head_end, href)
        document = replace(document, canonicals=(Canonical(href, True, 0, 0),) if href else ())
    if page.meta.noindex and not document.noindex:
        edits.append(edit.add_noindex(document.head_end))
        document = replace(document, noindex=True)
    return document, edits


def _relink(text: str, repair: Repair) -> Edit:
    offset, reference, href, (*_, keep_query, keep_fragment) = repair
    start, end = offset + reference.start, offset + reference.end
    return edit.redirect_link(
        text, start, end, href, keep_query=keep_query, keep_fragment=keep_fragment
    )


def _keep_anchors(text: str, document: Document, router: Router) -> Iterator[Edit]:
    page = document.page

    def href(url: str) -> str:
        # An app is served with or without the slash, so a relative link would be unsure.
        is_rooted = document.base is not None or (document.is_app and router.site.origin)
        if urls.is_external(url) or is_rooted:
            return router.site.rooted(url)
        return relative_href(url, page.url)

    renamed, moved = defaultdict(list), {}
    for name, url in router.anchors.by_file.get(page.file, {}).items():
        path, _, fragment = urls.split(url)
        if path != page.url:
            moved[name] = href(url)
        else:
            renamed[urls.decode(fragment)].append(name)
    script = href(f"/{anchors.SCRIPT_FILE}")
    has_parameter = page.file in router.anchors.takes_parameter
    if document.is_app:
        moved |= {old: f"#{urls.escape(new)}" for new, some in renamed.items() for old in some}
        if has_parameter:
            moved[""] = ""
        yield anchors.for_app(document.head_end, moved, script)
        return
    yield from anchors.aliases(text, renamed)
    if moved or has_parameter:
        yield anchors.forwards(text, moved, script)
