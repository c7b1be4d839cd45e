"""Trails that share their hops are followed once, and each keeps its own answer."""

import pytest

from urlhygiene.record.model import Record
from urlhygiene.record.targets import UrlTarget
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.redirects.rules import read_rules
from urlhygiene.site.catalog import Catalog
from urlhygiene.urls import SiteUrl


def resolver(setting):
    return Resolver(Record(), Catalog([], ["end.html"]), list(read_rules(setting, SiteUrl())))


def test_a_fragment_stays_with_the_trail_that_named_it():
    shared = resolver({"/a": "/b#one", "/b": "/end.html", "/c": "/a#two"})
    found = [shared.destination(UrlTarget(url)) for url in ("/c", "/b", "/b#three", "/a")]
    assert found == ["/end.html#one", "/end.html", "/end.html#three", "/end.html#one"]


def test_a_loop_is_spelled_from_where_it_is_entered():
    shared = resolver({"/a": "/b", "/b": "/a", "/c": "/a"})
    for url, hops in [("/a", "/a -> /b -> /a"), ("/c", "/c -> /a -> /b -> /a")]:
        with pytest.raises(NoDestinationError, match=f"^is a loop: {hops}$"):
            shared.destination(UrlTarget(url))
