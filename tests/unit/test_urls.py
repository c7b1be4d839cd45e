import unicodedata
from contextlib import nullcontext
from urllib.parse import unquote, urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.urls import SiteUrl

paths = st.lists(st.sampled_from(["a", "b", "c.html"]), max_size=4).flatmap(
    lambda parts: st.sampled_from(["/" + "/".join(parts), "/" + "".join(f"{p}/" for p in parts)])
)


@given(st.text() | st.text("e\u0301/%?# a"))
def test_spelling_loses_nothing_and_is_one_word_in_nfc(text):
    spelled = urls.escape(text)
    assert urls.decode(spelled) == text
    assert urls.respell(spelled) == spelled
    assert len(spelled.split()) <= 1
    assert unicodedata.is_normalized("NFC", spelled)
    assert unquote(urls.encode("/" + spelled)) == "/" + text
    assert urls.encode("/" + spelled).isascii()


@given(paths, st.lists(st.sampled_from(["a", ".", "..", "b.html"]), min_size=1, max_size=5))
def test_references_resolve_as_the_standard_library_does(base, parts):
    reference = "/".join(parts)
    assert "http://h" + urls.resolve(base, reference) == urljoin("http://h" + base, reference)


@given(paths, paths)
def test_a_relative_reference_leads_back(path, base):
    assert urls.resolve(base, urls.relative(path, base)) == path


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" /caf%C3%A9/index.html ", "/café/"),
        ("/cafe\u0301/", "/café/"),
        ("/a b/100%", "/a%20b/100%25"),
        ("/p.asp?z=1&a=x+y", "/p.asp?a=x%20y&z=1"),
        ("https://example.com/docs/a/#b", "/a/#b"),
        ("https://bücher.example/ä $", "https://xn--bcher-kva.example/%C3%A4%20%24"),
    ],
)
def test_typed_urls_get_one_spelling(typed, url):
    assert SiteUrl.parse("https://example.com/docs").parse_target(typed) == url


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("/a/../b", "'..' segment"),
        ("/a/%2e%2e/b", "'..' segment"),
        ("/a\\..\\b", "'..' segment"),
        ("/a\nb", "control character"),
        ("/a%0D%0Ab", "control character"),
        ("/a?x=%0A", "control character"),
        ("javascript:alert(1)", "not a usable URL"),
        ("//evil.example/", "not a usable URL"),
        ("/\\evil.example/", "not a path on this site"),
        ("https://a.example/\nb", "not a usable URL"),
        ("https://a b/", "not a usable URL"),
        ("/" + "x" * 3001, "over 3,000 characters"),
    ],
)
def test_dangerous_urls_are_refused(typed, cause):
    with pytest.raises(UserError, match=cause):
        SiteUrl().parse_target(typed)


def test_a_sub_path_is_added_once_and_never_to_an_external_url():
    site = SiteUrl.parse("https://example.com/docs/")
    assert site.absolute("/docs/é/") == "https://example.com/docs/docs/%C3%A9/"
    assert site.rooted("https://forum.example/") == "https://forum.example/"
    assert site.local("http://EXAMPLE.com/docs/a/") == "/a/"
    assert site.local("https://example.com/docs-2/a/") is None


@given(st.text("./\\a", max_size=8))
def test_a_path_is_refused_just_if_it_has_a_dot_segment(path):
    has_one = bool({".", ".."} & set(path.replace("\\", "/").split("/")))
    with pytest.raises(UserError) if has_one else nullcontext():
        urls.check_path(path, path)
