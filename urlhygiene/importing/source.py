"""Reads what the user names, which is a list, a sitemap or a lock, and imports that."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.commands import editing
from urlhygiene.commands.dry_run import as_built
from urlhygiene.errors import UserError
from urlhygiene.hosts.providers import CLOUDFLARE
from urlhygiene.importing import Imported
from urlhygiene.importing.lists import read_text
from urlhygiene.importing.merging import merge
from urlhygiene.importing.placing import Placer
from urlhygiene.importing.rows import FORMATS, RedirectList, Row
from urlhygiene.output import sitemap_reader
from urlhygiene.support import files
from urlhygiene.support.http import fetch
from urlhygiene.support.progress import Progress
from urlhygiene.support.text import lines_of
from urlhygiene.support.values import replace

_MOST_SITEMAPS = 1000
GZIP = b"\x1f\x8b"
_XML_ROOT = re.compile(r"<(\w+:)?(urlset|sitemapindex|rss)\b")


def import_into(
    site: DryRun, source: str, config: Path | None, progress: Progress, *, asks_site: bool
) -> tuple[Imported, bool]:
    """Import and save, and say whether the lock has changed."""
    found = _read_for(site, source)

    def placed(into: DryRun) -> Imported:
        if isinstance(found, bytes):
            return merge(found, source, into)
        return Placer(into, source, found).run()

    result = placed(site.as_published())
    if result.unplaced and site.job.site.arguments:  # the lock knows no loss, new page or file
        with suppress(UserError), as_built(config, progress, asks_site=asks_site) as (built, _):
            # Without a loss to settle, other news may come from drafts or from an old build.
            is_of_use = built.plan.lost or built.plan.orphaned.urls or not built.plan.changes
            retried = placed(built) if is_of_use else result
            if len(retried.unplaced) < len(result.unplaced):
                site, result = built, retried
    return result, bool(editing.save(site, result.record))


def _read_for(site: DryRun, source: str) -> RedirectList | bytes:
    provider = site.job.environment.provider(replace(site.job.site, url=site.address))
    status = 302 if provider and provider.name == CLOUDFLARE.name else 301
    found = read_list(data := read(source), source, status)
    is_undecided = b"old,new,confidence" in data  # from `suggest`, with no row that has a target
    if not (isinstance(found, bytes) or found.rows or is_undecided):
        raise UserError(f"{source}: holds no URLs to import. Name the file that does: {FORMATS}.")
    return found


def read_list(data: bytes, source: str, status: int = 301) -> RedirectList | bytes:
    """Read the rows of a list or a sitemap. Return another site's lock as it is."""
    text = "" if data.startswith(GZIP) else lines_of(data)
    is_xml = text.lstrip().startswith("<")
    if "# urlhygiene history" in text and not is_xml:
        return data
    root = _XML_ROOT.search(text) if is_xml else None
    if data.startswith(GZIP) or (root and root[2] != "rss"):
        return RedirectList(list(_sitemaps(data, source)))
    return read_text(text, source, status)


def read(source: str) -> bytes:
    if not urls.is_external(source):
        return files.read_bytes(Path(source))
    if urls.split_login(urls.split_origin(source)[0])[1]:
        raise UserError("a URL with a password is not read. Download the file, and import that.")
    response = fetch(urls.parse_external(source))
    if response.status != 200:
        raise UserError(f"{source}: answered {response.status}. Check the URL.")
    return response.body


def _sitemaps(data: bytes, source: str) -> Iterator[Row]:
    """The pages of a sitemap, or of all that an index leads to."""
    pending, seen = [sitemap_reader.parse(data, source)], {source}
    while pending:
        listing = pending.pop(0)
        name = listing.name
        for line, url in listing.locations:
            if not listing.is_index:
                yield Row(line, url, file=name)
            elif len(seen) > _MOST_SITEMAPS:
                yield Row(line, url, fault="is one sitemap too many; import it alone", file=name)
            elif (part := _beside(source, url)) not in seen:
                seen.add(part)
                try:
                    pending.append(sitemap_reader.parse(read(part), part))
                except UserError as error:
                    yield Row(line, url, fault=f"was left out: {error}".rstrip("."), file=name)


def _beside(index: str, part: str) -> str:
    """Return where to read a part of a sitemap index: below it, and never on another host."""
    if urls.is_external(index):
        return urls.split_origin(index)[0] + urls.split_origin(part)[1]
    names = [each for each in urls.split_origin(part)[1].split("/") if each != ".."]
    paths = [Path(index).parent.joinpath(*names[start:]) for start in range(len(names))]
    return str(next(filter(os.path.isfile, paths), paths[-1] if paths else index))
