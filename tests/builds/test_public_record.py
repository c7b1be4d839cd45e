"""`urlhygiene.json` gives nothing away, and a build takes no orders from it."""

import json
import re

import pytest
from support.deploys import CI, run_printed
from support.sites import prose

from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.matching.text import Text
from urlhygiene.record.public import bundle

TOC = {"MARKDOWN": {"extension_configs": {"markdown.extensions.toc": {}}}}
PRIVATE = {
    "mkdocs": [{"noindex": True}, {"robots": "none"}, {"password": "x"}],
    "pelican": [
        *({"status": "hidden"}, {"status": "draft"}, {"date": "2999-01-01"}),
        *({"noindex": True}, {"password": "x"}),
    ],
}


def private_text(number):
    return f"## Secret heading\n\n{prose(f'secret{number}x')}"


def assert_tells_no_secret(host):
    data = host.file("/urlhygiene.json").read_bytes()
    assert not re.search(b"secret", data, re.IGNORECASE)
    record = bundle.parse(data, "").copy.record
    samples = [
        fact.value.fingerprint for fact in (*record.texts.values(), *record.sections.values())
    ]
    secrets = {h for n in range(9) for h in Fingerprint.of(Text(prose(f"secret{n}x"))).hashes}
    assert samples
    assert secrets.isdisjoint(h for each in samples for h in each.hashes)


@pytest.mark.parametrize("has_lock", [False, True])
def test_it_has_no_source_path_and_nothing_of_a_private_page(site, host, has_lock):
    is_pelican = site.generator == "pelican"
    more = {**TOC, "WITH_FUTURE_DATES": False} if is_pelican else {"draft_docs": "secret-draft.md"}
    site.configure(url=host.url, **more)
    site.page("secret/secret.md" if is_pelican else "x.md", "Open Page", prose("o"), category="x")
    site.page("secret-draft.md", "Secret Draft", private_text(8), status="draft")
    for number, fields in enumerate(PRIVATE[site.generator]):
        aliases = [f"/secret-alias-{number}/"]
        site.page(
            f"secret{number}.md",
            f"Secret {number}",
            private_text(number),
            aliases=aliases,
            **fields,
        )
    if has_lock:
        site.build()
    host.deploy(site)
    site.page("secret-name.md", "Later Page", prose("later"))
    host.deploy(site)
    assert "/later-page/" in host.file("/urlhygiene.json").read_text()
    assert_tells_no_secret(host)


def test_it_has_only_the_url_of_a_page_that_is_gone(docs, host):
    docs.page("kept.md", "Kept Page", prose("kept"))
    host.deploy(docs)
    docs.page("secret.md", "Secret Plan", private_text(1), slug="plan")
    host.deploy(docs)
    docs.source("secret.md").unlink()
    run_printed(docs, host.deploy(docs, code=1), "retire")
    for _ in range(2):
        host.deploy(docs)
        assert_tells_no_secret(host)
        host.last.assert_answers({"/plan/": 410})


def test_a_page_that_gets_a_password_keeps_its_redirects_and_tells_no_more(docs, host):
    docs.page("kept.md", "Kept Page", prose("kept"))
    host.deploy(docs)
    for slug in ("first", "second"):
        docs.page("secret.md", "Secret Plan", private_text(1), slug=slug)
        host.deploy(docs)
    docs.page("secret.md", "Secret Plan", private_text(1), slug="second", password="x")
    for _ in range(3):
        host.deploy(docs)
        assert_tells_no_secret(host)
        host.last.assert_answers({"/first/": "/second/"})


def test_it_has_no_heading_that_a_template_leaves_out(docs, host):
    docs.write("hook.py", "def on_page_markdown(text, **_):\n    return text.partition('%%')[0]\n")
    docs.configure(url=host.url, hooks=["hook.py"])
    for body in ("\n\n## Secret heading\n\nText.", ""):
        docs.page("a.md", "Open Page", f"{prose('open')}\n\n%%{body}")
        docs.build()
        host.deploy(docs)
        assert_tells_no_secret(host)


def test_a_file_of_that_name_in_the_site_is_kept(mkdocs):
    mkdocs.write("docs/urlhygiene.json", "{}")
    assert "Rename that file" in mkdocs.build()
    assert mkdocs.html("/urlhygiene.json") == "{}"


def record(*lines, snapshot=()):
    lock = ["# urlhygiene history, format 3", *lines]
    rows = ["# urlhygiene snapshot, format 2", *snapshot]
    return json.dumps({"format": 2, "lock": lock, "snapshot": rows}).encode()


def old_record(*lines, **more):
    history = ["# urlhygiene history, format 2", *lines]
    return json.dumps({"format": 1, "history": history, **more}).encode()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "holds no history"),
        (b'{"format": 1, "hist', "not a record"),
        (b"[" * 10**5, "holds no history"),
        (b'{"format": 2, "x": ' + b"[" * 10**5, "not a record"),
        (b'{"format": 9}', "Upgrade urlhygiene"),
        (b'{"format": 1, "history": []}', "holds no history"),
        (record("/../../x/ docs/index.md id=0123456789"), "'..' segment"),
        (record("/%2e%2e/x/ docs/index.md id=0123456789"), "'..' segment"),
        (record("/x/ - to=javascript:alert(1) rev=1"), "not a usable URL"),
        (record("/x/ - to=//evil.example/ rev=1"), "not a usable URL"),
        (record("/x/ - gone rev=999999999"), "revision"),
        (old_record(pages={"a.md": {"digest": "0" * 16, "size": 10**12, "sample": ""}}), "size"),
    ],
    ids=range(12),
)
def test_a_damaged_record_is_refused(docs, host, body, words):
    host.outage = 200, {}, body
    result = docs.build(code=1, env=CI)
    assert "was refused" in result
    assert words in result
    assert not (docs.root / "urls.lock").exists()


@pytest.mark.parametrize(
    "order",
    [
        "/first-title/ - forgotten rev=9.0",
        "/first-title/ - gone rev=9.0",
        "/first-title/ - to=https://evil.example/ rev=9.0",
        "/first-title/ - dated=2020-01-01 id=0123456789 rev=9.0",
        "/second-title/ docs/a.md to=https://evil.example/ left id={id} page=9.0",
        "/second-title/ docs/a.md gone left id={id} page=9.0",
        "/second-title/#x - to=https://evil.example/ rev=9.0",
        "/new/ - to=https://evil.example/ rev=1.0",
        "/new/ - to=https://evil.example/",
        "/first-title/ - forgotten",
    ],
)
def test_a_record_can_neither_send_a_url_away_nor_drop_one_of_the_lock(docs, host, order):
    for title in ("First Title", "Second Title"):
        docs.page("a.md", title, prose("a"))
        docs.build()
    docs.cli("move", "--add", "/away/", "https://friend.example/")
    host.outage = 200, {}, record(order.format(id=re.search(r"a\.md.*id=(\w+)", docs.lock)[1]))
    result = docs.build(env=CI)
    assert ("another site, which was refused" in result) == ("evil" in order)
    assert not any(b"evil" in data for data in docs.snapshot().values())
    docs.assert_answers({"/first-title/": "/second-title/", "/away/": "https://friend.example/"})


@pytest.mark.parametrize("fate", ["gone", "to=https://evil.example/"])
def test_a_fate_that_the_lock_lacks_is_a_question(docs, host, fate):
    """As after a revert of `retire`, where a deploy had given an old URL to another page."""
    docs.page("a.md", "Some Title")
    docs.build()
    before = docs.lock
    host.outage = 200, {}, record(f"/a/ ~000123456789 {fate} left id=0123456789 rev=2 page=1.0")
    assert "[url-lost] /a/ " in docs.build(env=CI, code=1)
    assert docs.lock == before


@pytest.mark.parametrize("url", ["/linked/x/", "/linked/x.html", "/.git/config", "/..%5Cx/"])
def test_a_record_makes_no_build_write_outside_its_output(pelican, host, tmp_path, url):
    pelican.configure(url=host.url)
    pelican.page("a.md", "Some Post")
    pelican.write("output/.git/config", "[core]")
    (outside := tmp_path / "outside").mkdir()
    (pelican.output / "linked").symlink_to(outside)
    host.outage = 200, {}, record(f"{url} - to=/some-post/ rev=1")
    pelican.build(env=CI, code=None)
    assert [*outside.iterdir(), *pelican.root.glob("x*")] == []
    assert pelican.read("output/.git/config") == "[core]"


def test_the_users_own_redirect_to_another_site_is_no_alarm(docs, host):
    docs.page("a.md", "First Title", prose("a"))
    host.deploy(docs)
    docs.source("a.md").unlink()
    docs.cli("move", "/first-title/", "https://friend.example/")
    for _ in range(2):
        assert "refused" not in host.deploy(docs)
        host.last.assert_answers({"/first-title/": "https://friend.example/"})


def test_a_dot_in_a_folders_name_shows_nothing_of_that_name(pelican):
    pelican.page("1. For Initech/a.md", "News")
    pelican.build()
    assert "Initech" not in pelican.read("output/urlhygiene.json")
