"""robots.txt and sitemaps."""

import pytest
from lxml import etree
from support.sites import URL

from urlhygiene.output import sitemap, sitemap_reader
from urlhygiene.output.robots import RobotsRules
from urlhygiene.urls import SiteUrl


@pytest.mark.parametrize(
    ("path", "blocked"),
    [("/a/x", True), ("/a/open", False), ("/b.pdf", True), ("/b.pdf2", False), ("/c", False)],
)
def test_robots_rules_match_by_length(path, blocked):
    text = "User-agent: x\nDisallow: /c\nUser-agent: *\nUser-agent: y\nDisallow: /a/\n"
    assert RobotsRules(text + "Allow: /a/open\nDisallow: /*.pdf$").blocks(path) == blocked


def test_a_sitemap_becomes_an_index_past_50_000_urls():
    parts = sitemap.render(
        [sitemap.Item(f"{URL}/{n}&/") for n in range(50_001)], SiteUrl.parse(URL)
    )
    index = sitemap_reader.parse(parts["sitemap.xml"], "")
    assert index.is_index
    assert [url for _, url in index.locations] == [f"{URL}/sitemap-{n}.xml" for n in (1, 2)]
    assert [len(etree.fromstring(parts[f"sitemap-{n}.xml"])) for n in (1, 2)] == [50_000, 1]
