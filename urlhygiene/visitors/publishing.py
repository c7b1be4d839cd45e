"""Which pages load a script for visitors, and the files that those scripts need."""

import re
from collections.abc import Mapping
from importlib.resources import files

import msgspec

from urlhygiene import urls
from urlhygiene.html.our_markup import SCRIPTS
from urlhygiene.output.documents import Document
from urlhygiene.site.model import Kind, Site
from urlhygiene.support.files import Folder
from urlhygiene.visitors import page_index, version_map

NOT_FOUND_SCRIPT, SWITCHER_SCRIPT = f"{SCRIPTS}/not-found.js", f"{SCRIPTS}/switcher.js"
_FOR_404 = ("not-found.js", "lookup.js", "ranking.js", "words.js", "paths.js")
_FOR_VERSIONS = ("switcher.js", "versions.js", "paths.js")
_MATERIALS_SWITCHER = re.compile(rb'"version": ?\{[^{}]*"provider": ?"mike"')


def not_found_pages(documents: Mapping[str, Document], site: Site) -> dict[str, str]:
    """Return the script's address for each 404 page. It is rooted, as they show at any depth."""
    home = documents.get(urls.INDEX)
    return {
        file: site.url.rooted(f"/{NOT_FOUND_SCRIPT}")
        for file, each in documents.items()
        if (each.page.kind is Kind.NOT_FOUND or file == "404.html") and each.refresh is None
        # A copy of the home page is an app's way to start at any path.
        if not home or (each.content_digest, each.title) != (home.content_digest, home.title)
    }


def switching_pages(documents: Mapping[str, Document], output: Folder) -> dict[str, str]:
    """Return the switcher script's address for each page. It is relative, to fit an alias too."""
    pages = [each.page for each in documents.values() if each.is_page and each.base is None]
    if not any(_MATERIALS_SWITCHER.search(output.read(page.file)) for page in pages[:10]):
        return {}
    return {page.file: urls.relative(f"/{SWITCHER_SCRIPT}", page.url) for page in pages}


def write(
    output: Folder, index: page_index.PageIndex | None, moves: version_map.VersionMap | None
) -> None:
    scripts = {*(_FOR_404 if index else ()), *(_FOR_VERSIONS if moves else ())}
    wanted = {name: files(__package__).joinpath("scripts", name).read_bytes() for name in scripts}
    data = {page_index.FILE: index, version_map.FILE: moves}
    wanted |= {name: msgspec.json.encode(each) for name, each in data.items() if each}
    for name in {*_FOR_404, *_FOR_VERSIONS, *data}:
        if name in wanted:
            output.update(f"{SCRIPTS}/{name}", wanted[name])
        elif output.has(f"{SCRIPTS}/{name}"):
            output.remove(f"{SCRIPTS}/{name}")
