"""Clears away what earlier builds left in the output folder and what would now mislead."""

import re
from collections.abc import Collection, Container, Iterable

from urlhygiene import urls
from urlhygiene.hosts import refresh
from urlhygiene.hosts.host import Host
from urlhygiene.html.scan import scan
from urlhygiene.matching.text import Text
from urlhygiene.record.model import Record
from urlhygiene.record.public.bundle import token
from urlhygiene.record.targets import PageId
from urlhygiene.redirects.model import Redirect, Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.owner import OwnerKind
from urlhygiene.support import marked_block
from urlhygiene.support.files import Folder, is_scratch, read_bytes, read_if_present

_GENERATOR = re.compile(r"""<meta name=["']?generator""")
_SAME_THEME = 0.3
_UNRECORDED = ".urlhygiene-unrecorded"
"""Lists the pages that a preview or a failed build wrote at URLs which no lock knows.

It has hashes, since such a page may have a secret name.
"""


def note_unrecorded(output: Folder, files: Collection[str]) -> None:
    if files:
        output.update(_UNRECORDED, "".join(f"{token(f)}\n" for f in sorted(files)).encode())


def remove(
    output: Folder,
    stale: Collection[str],
    redirects: Redirects,
    catalog: Catalog,
    record: Record,
    withheld: Container[PageId],
) -> None:
    """Delete old copies of pages, feeds and files, and our own refresh pages that nothing needs.

    `withheld` have moved to unlisted URLs. A file at an alias is left: no build wrote it there, so
    it may be the user's.
    """
    needed = {refresh.page_file(redirect.old) for redirect in redirects.exact if redirect.target}
    ended = {
        urls.to_file(entry.url)
        for entry in record.entries.values()
        if entry.is_moved_file
        or (entry.owner and entry.owner.kind is OwnerKind.FEED)
        or (entry.page and entry.page_id in withheld and entry.url == entry.page.url)
    }
    unrecorded = set(read_if_present(output.path / _UNRECORDED).split())
    for file in stale:
        if file.endswith(urls.PAGE_SUFFIXES) and refresh.is_ours(output.place(file)):
            is_leftover = file not in needed
        else:
            redirect = redirects.match("/" + urls.escape(file))
            was_ours = token(file) in unrecorded or file in ended or is_scratch(file)
            is_leftover = was_ours or bool(
                redirect and redirect.was_page and _was_generated(file, redirect, output, catalog)
            )
        if is_leftover and output.holds(file) and not _is_a_live_file(file, output, catalog):
            output.remove(file)
    if unrecorded:
        output.remove(_UNRECORDED)


def withdraw(output: Folder, hosts: Iterable[Host], chosen: Iterable[Host]) -> None:
    """Take our rules out of the files of hosts that were turned off. They could hide a page."""
    files = {file for host in hosts if not host.has_own_folder for file in host.files}
    for file in files.difference(*(host.files for host in chosen)):
        if (output.path / file).is_file():
            output.update(file, marked_block.strip_bytes(read_bytes(output.path / file)))


def _is_a_live_file(file: str, output: Folder, catalog: Catalog) -> bool:
    """Whether a case-blind disk takes it for a live file, as `Setup/` for `setup/`."""
    twin = catalog.by_caseless_url.get(urls.ignoring_case(urls.from_file(file)))
    return twin is not None and output.is_same_file(file, twin)


def _was_generated(file: str, redirect: Redirect, output: Folder, catalog: Catalog) -> bool:
    """Whether a page at an old URL is an earlier build's, and not the user's own."""
    if not file.endswith(urls.PAGE_SUFFIXES):
        return True
    old, own = scan(output.read(file)), urls.encode(redirect.old)
    if _GENERATOR.search(old.text) or any(each.href.endswith(own) for each in old.canonicals):
        return True
    live = catalog.file_at.get(urls.split(redirect.target or "/")[0], "")
    theme = Text(scan(output.read(live)).text if output.has(live) else "")
    return Text(old.text).likeness(theme) >= _SAME_THEME
