import subprocess
import sys

import pytest

from urlhygiene.errors import UserError
from urlhygiene.urls import SiteUrl


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("straße.example", "xn--strae-oqa.example"),
        ("BÜCHER。example", "xn--bcher-kva.example"),
        ("example.рф:8080", "example.xn--p1ai:8080"),
        ("my_site.bücher.example", "my_site.xn--bcher-kva.example"),
        ("☃.example", "xn--n3h.example"),
        ("My_Site.example.", "my_site.example."),
        ("ab--c.example", "ab--c.example"),
        ("127.0.0.1:8000", "127.0.0.1:8000"),
        ("[::1]:8000", "[::1]:8000"),
    ],
)
def test_a_host_is_spelled_as_browsers_send_it(typed, sent):
    site = SiteUrl.parse(f"https://{typed}/")
    assert site.origin == f"https://{sent}"
    assert site.local(f"https://{typed}/a/") == site.local(f"https://{sent}/a/") == "/a/"


@pytest.mark.parametrize(
    "host", ["a..example", "ü..example", "bü cher.example", "\ufffd.example", "ü" * 70, "ü" * 999]
)
def test_an_impossible_host_is_refused_as_a_setting_and_foreign_in_a_link(host):
    with pytest.raises(UserError, match="is not a usable URL"):
        SiteUrl.parse(f"https://{host}/")
    assert not SiteUrl.parse("https://straße.example/").is_at(f"https://{host}")


def test_a_sharp_s_is_not_two_letters():
    site = SiteUrl.parse("https://straße.example/")
    assert site.is_at("//stra%C3%9Fe.example:443")
    assert not site.is_at("https://strasse.example")


def test_links_in_either_form_are_checked_as_the_sites_own(mkdocs):
    mkdocs.configure({}, url="https://straße.example/")
    links = "[a](https://straße.example/one/) [b](https://xn--strae-oqa.example/two/)"
    mkdocs.write("docs/index.md", f"# Home\n\n{links}\n")
    report = mkdocs.cli("check", code=1)
    assert "/one/" in report
    assert "/two/" in report


def test_an_ascii_host_does_not_import_idna():
    code = (
        "import sys; from urlhygiene.urls import SiteUrl\n"
        "assert SiteUrl.parse('https://a.example').is_at('//a.example')\n"
        "assert 'idna' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
