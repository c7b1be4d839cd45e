"""Repairs links and sets canonicals. Only a page that needs an edit is opened again."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from urlhygiene.html import edit
from urlhygiene.html.edit import Edit
from urlhygiene.html.scan import Canonical
from urlhygiene.output.documents import Document
from urlhygiene.output.links import Link, Router
from urlhygiene.output.tracing import Repair, Tracer
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import Owner
from urlhygiene.support import files
from urlhygiene.support.text import decode


@dataclass(frozen=True)
class Instructions:
    canonicals: Mapping[str, str | None]
    """By file, the canonical to set, or None to have none. Other files keep what they have."""
    earlier_urls: Mapping[Owner, Sequence[str]]
    kept: Collection[str]
    """Files that this build did not write, and that may be the user's only copy."""


@dataclass(frozen=True)
class Edited:
    """The site's pages and links as they are after the edits."""

    documents: Mapping[str, Document]
    links: Sequence[Link]
    router: Router


def edit_pages(
    documents: Mapping[str, Document], router: Router, asked: Instructions, output: files.Folder
) -> Edited:
    tracer, edited = Tracer(router), {}
    for file, document in documents.items():
        repairs = tracer.trace(document, asked.earlier_urls.get(document.page.owner, ()))
        edited[file], edits = _edit_head(document, asked.canonicals)
        if (edits or repairs) and _may_edit(document.page, asked.kept, output):
            _rewrite(file, edits, repairs, output)
    return Edited(edited, tracer.links.used(), router)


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


def _may_edit(page: Page, kept: Collection[str], output: files.Folder) -> bool:
    """A kept file, or one behind a link out of the output folder, is the user's own."""
    return page.kind is not Kind.FILE or (page.file not in kept and output.holds(page.file))


def _rewrite(file: str, edits: list[Edit], repairs: list[Repair], output: files.Folder) -> None:
    data = files.read_bytes(output.path / file)
    page = decode(data)
    relinks = (
        edit.redirect_link(page.text, offset, reference, href, keep_query=keep_query)
        for offset, reference, href, keep_query in repairs
    )
    output.write(file, edit.apply(data, page, [*edits, *relinks]))
