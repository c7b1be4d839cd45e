"""The owner's sitemap, or the generator's. Its faults are mended, and nothing is added."""

from collections.abc import Callable, Mapping

from lxml import etree

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.output import sitemap, sitemap_reader
from urlhygiene.output.sitemap_reader import LOCATIONS, Element, location
from urlhygiene.support.files import Folder
from urlhygiene.urls import SiteUrl

OURS = b"<!-- Written by urlhygiene -->\n"
"""Ends the sitemap that we write into a built folder, which a later run may find there."""


def is_ours(output: Folder) -> bool:
    return output.has(sitemap.FILE) and output.read(sitemap.FILE).endswith(OURS)


def read(output: Folder, site: SiteUrl) -> tuple[dict[str, Element], list[UserError]]:
    """Return the XML of each file that lists pages, and the faults of the rest. Ours is none."""
    found, faults = ([], {}) if is_ours(output) else sitemap_reader.in_folder(output, site)
    trees = {e.name: e.root for e in found if not e.is_index and output.holds(e.name)}
    return trees, list(faults.values())


def listed(output: Folder, site: SiteUrl) -> set[str]:
    """Return the site's URLs that its own sitemap lists, if all of that can be read."""
    trees, faults = read(output, site)
    elements = (each for root in trees.values() if not faults for each in root.iterfind(LOCATIONS))
    return {urls.drop_index(url) for each in elements if (url := site.local(location(each)))}


def mended(
    trees: Mapping[str, Element],
    built_for: SiteUrl,
    site: SiteUrl,
    right_url: Callable[[str], str | None],
) -> dict[str, bytes]:
    """Return the files that have to change. `right_url` gives None for an entry that must go."""
    changed, moved = set[str](), dict[str, str | None]()
    entries = [(name, each) for name, root in trees.items() for each in root.iterfind(LOCATIONS)]
    present = {location(each) for _, each in entries}
    for name, element in entries:
        written = location(element)
        url = site.local(written) or built_for.local(written) or _rooted(written, site)
        right = url and right_url(url)
        if url is None or (right == url and site.local(written)):  # another site's is not ours
            continue
        changed.add(name)
        full = moved[written] = right and site.absolute(right)
        if full and full not in present:
            element.text = full
            present.add(full)
        elif (entry := element.getparent()) is not None:
            trees[name].remove(entry)
    for name, root in trees.items():  # an entry names those of its translations
        for entry, link in [(e, link) for e in root for link in e.iterfind("{*}link")]:
            if (written := link.get("href", "")) in moved:
                changed.add(name)
                if full := moved[written]:
                    link.set("href", full)
                else:
                    entry.remove(link)
    return {
        name: etree.tostring(trees[name].getroottree(), encoding="UTF-8", xml_declaration=True)
        for name in changed
    }


def _rooted(written: str, site: SiteUrl) -> str | None:
    """pkgdown writes bare paths until it is told the site's address."""
    path = urls.respell(written) if written.startswith("/") and written[1:2] != "/" else None
    return path and (site.inside(path) or path)
