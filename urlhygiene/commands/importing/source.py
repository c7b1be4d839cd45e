"""Fetches what the user names, and tells which kind of list it is."""

from pathlib import Path

from urlhygiene import urls
from urlhygiene.commands.importing import lists
from urlhygiene.commands.importing.lists import RedirectList, Row
from urlhygiene.commands.importing.merging import merge
from urlhygiene.commands.importing.placing import Placer
from urlhygiene.commands.importing.result import Imported
from urlhygiene.errors import UserError
from urlhygiene.history import format as lock_format
from urlhygiene.history.model import History
from urlhygiene.pipeline.dry_run import DryRun
from urlhygiene.support import files
from urlhygiene.support.http import fetch
from urlhygiene.support.text import lines_of

_MOST_SITEMAPS = 1000


def import_from(source: str, site: DryRun) -> Imported:
    data = _read(source)
    text = "" if data.startswith(b"\x1f\x8b") else lines_of(data)
    if "# urlhygiene history" in text:
        versions = lock_format.parse(text, source)
        return merge(versions.get(site.job.site.version, History()), site)
    is_xml = not text or text.lstrip().startswith("<")
    found = _sitemaps(data, source) if data and is_xml else lists.read_text(text, source)
    if not found.rows:
        raise UserError(
            f"{source}: holds no URLs. It should be a mkdocs.yml with redirect_maps, a "
            "_redirects file, a sitemap, a CSV of old and new URLs, or a urls.lock."
        )
    return Placer(site, source, found).run()


def _read(source: str) -> bytes:
    if not urls.is_external(source):
        return files.read_bytes(Path(source))
    response = fetch(urls.parse_external(source))
    if response.status != 200:
        raise UserError(f"{source}: answered {response.status}. Check the URL.")
    return response.body


def _sitemaps(data: bytes, source: str) -> RedirectList:
    """An index's files are looked for beside it, and so never on another host."""
    found, parts = lists.read_sitemap(data, source)
    for part in parts[:_MOST_SITEMAPS]:
        if urls.is_external(source):
            name = urls.split_origin(source)[0] + urls.split_origin(part)[1]
        else:
            name = str(Path(source).parent / part.rpartition("/")[2])
        found.rows.extend(lists.read_sitemap(_read(name), name)[0].rows)
    found.rows.extend(
        Row(None, part, fault="is one sitemap too many") for part in parts[_MOST_SITEMAPS:]
    )
    return found
