"""Pages made of sections, and what a built page does with its old ids."""

from urllib.parse import urljoin

from support.sites import prose

TOC = {
    "mkdocs": {},
    "pelican": {"MARKDOWN": {"extension_configs": {"markdown.extensions.toc": {}}}},
}
"""The settings under which headings have ids."""


def text(**topics):
    """A heading for each keyword, over a text on its topic."""
    return "".join(f"## {heading}\n\n{prose(topic)}\n\n" for heading, topic in topics.items())


def kept_ids(site, url):
    """Each old id, with that of the heading that holds it."""
    spans = site.select(url, "//*[self::h1 or self::h2 or self::h3]/span[@id][not(node())]")
    return {span.get("id"): span.getparent().get("id") for span in spans}


def forwards(site, url):
    notes = site.select(url, "//*[@data-moved]")
    return {note.get("id"): urljoin(url, note.find("a").get("href")) for note in notes}
