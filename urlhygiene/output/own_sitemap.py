"""The sitemap that a generator wrote. It knows more than we do, so only its faults are mended."""

from collections.abc import Callable, Collection

from lxml import etree

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.output import sitemap, sitemap_reader
from urlhygiene.output.sitemap_reader import LOCATIONS, Element, location
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.files import Folder
from urlhygiene.urls import SiteUrl

OURS = b"<!-- Written by urlhygiene -->\n"
"""Ends the sitemap that we write where the generator has none."""


def read(output: Folder, site: SiteUrl) -> dict[str, Element]:
    """Each file that lists pages, with its XML. Nothing if the generator has no usable one."""
    found, queue = {}, [sitemap.FILE]
    for file in queue:
        try:
            data = output.read(file)
            root = sitemap_reader.tree(data, file)
        except UserError:
            return {}
        if data.endswith(OURS) or not output.holds(file):
            return {}
        if not sitemap_reader.is_index(root):
            found[file] = root
            continue
        parts = (site.local(location(each)) for each in root.iterfind(LOCATIONS))
        queue += {urls.to_file(each) for each in parts if each}.difference(queue)
    return found


def listed(output: Folder, site: SiteUrl) -> set[str]:
    """The URLs of the site that it has."""
    elements = (each for root in read(output, site).values() for each in root.iterfind(LOCATIONS))
    return {urls.drop_index(url) for each in elements if (url := site.local(location(each)))}


def mended(
    output: Folder,
    site: SiteUrl,
    catalog: Catalog,
    belongs: Callable[[str], bool],
    wanted: Collection[str],
) -> dict[str, bytes] | None:
    """Its files that have to change, to list only what `belongs` and all that is `wanted`.

    Both are about output files. None if no entry is worth keeping.
    """
    trees, kept, changed = read(output, site), set[str](), set[str]()
    for name, root in trees.items():
        for element in list(root.iterfind(LOCATIONS)):
            file = catalog.file_at.get(urls.split(site.local(location(element)) or "")[0])
            if file and belongs(file):
                kept.add(file)
            elif (entry := element.getparent()) is not None:
                root.remove(entry)
                changed.add(name)
    if not kept:
        return None
    for file in sorted(set(wanted) - kept):
        prefix = str(root.tag).removesuffix("urlset")
        entry = etree.SubElement(root, f"{prefix}url")
        etree.SubElement(entry, f"{prefix}loc").text = site.absolute(catalog.url_of(file))
        changed.add(name)
    return {
        name: etree.tostring(trees[name], encoding="UTF-8", xml_declaration=True)
        for name in changed
    }
