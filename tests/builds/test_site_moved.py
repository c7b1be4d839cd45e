"""The whole site goes to another sub-path or domain."""

import re

import pytest
from support.servers import Answer
from support.sites import URL

LOCKED = {"URLHYGIENE_LOCKED": "1"}


def feed_ids(site):
    name = "/feeds/all.atom.xml" if site.generator == "pelican" else "/feed_rss_created.xml"
    return re.findall(r"<id>(tag:.*?)</id>|<guid[^>]*>(.*?)</guid>", site.html(name))


@pytest.mark.parametrize(
    ("old", "new"), [("/docs", "/manual"), ("/docs", ""), ("", "/docs"), ("/docs", "/docs/v2")]
)
def test_a_new_sub_path_fails_until_accepted_and_then_takes_one_hop(mkdocs, old, new):
    settings = {"redirects": {"/beta/": "gone", "/?p=1": "a.md"}}
    mkdocs.configure(settings, url=f"{URL}{old}/")
    mkdocs.page("a.md", "Some Title", "[Manual](a.pdf)")
    mkdocs.write("docs/a.pdf", "text")
    mkdocs.build()
    mkdocs.configure(settings, url=f"{URL}{new}/")
    before = mkdocs.lock
    result = mkdocs.build(code=1)
    assert "mkdocs.yml: error [site-moved]" in result
    assert "urlhygiene move --site\n" in result
    assert mkdocs.lock == before
    mkdocs.cli("lock", "--check", code=1)
    mkdocs.cli("move", "--site")
    assert "no findings" in mkdocs.build_strictly(env=LOCKED)
    page = f"{new}/some-title/"
    with mkdocs.hosts() as hosts:
        for host in hosts:
            for url in ("/a/", "/some-title/", "/some-title", "/some-title/index.html"):
                assert host.get(old + url) == Answer(301, page), (host.name, url)
            assert host.get(f"{old}/?p=1") == Answer(301, page)
            assert host.get(f"{old}/") == Answer(301, f"{new}/")
            assert host.get(f"{old}/a.pdf") == Answer(301, f"{new}/a.pdf")
            assert host.get(f"{old}/beta/") == Answer(410)
            assert host.get(page) == host.get(f"{new}/") == Answer(200)
            if old and not new.startswith(old):
                assert host.get(f"{old}/sitemap.xml") == Answer(301, f"{new}/sitemap.xml")


def test_a_download_is_redirected_where_the_old_sub_path_is_a_live_folder(mkdocs):
    mkdocs.configure(url=f"{URL}/docs/")
    mkdocs.page("docs/a.md", body="[Manual](../a.pdf)")
    mkdocs.write("docs/a.pdf", "text")
    mkdocs.build()
    mkdocs.configure(url=f"{URL}/")
    mkdocs.cli("move", "--site")
    mkdocs.build()
    mkdocs.assert_answers({"/docs/a.pdf": "/a.pdf", "/docs/a/": 200})


def test_jekylls_sub_path_is_a_part_of_its_address(rendered):
    rendered.page("a.md", "Some Title")
    rendered.generate()
    for path, code in ("blog", 0), ("news", 1):
        rendered.write("_config.yml", f'url: {URL}\nbaseurl: "/{path}" # the sub-path')
        result = rendered.cli("apply", "public", "--site-url", f"{URL}/{path}/", code=code)
    assert f"published at {URL}/blog/, and is now at {URL}/news/" in result


def test_a_build_for_development_records_the_address_to_publish_at(pelican):
    pelican.configure(url=None)
    pelican.page("a.md", "Some Title")
    for path in ("", "/blog"):
        pelican.write("publishconf.py", f"{pelican.read('pelicanconf.py')}SITEURL = '{URL}{path}'")
        pelican.build()
    assert "[site-moved]" in pelican.build("-s", "publishconf.py", code=1)


def test_feed_ids_survive_two_moves_and_a_retitle(site):
    def configure(url):
        rss = {"rss": {"use_git": False, "date_from_meta": {"as_creation": "date"}}}
        more = {"plugins": [rss], "site_description": "x"} if site.generator == "mkdocs" else {}
        site.configure(url=url, **more)

    configure(f"{URL}/blog/")
    site.page("a.md", "Some Title", date="2024-03-05 10:00")
    site.build()
    ids = feed_ids(site)
    for url in ("https://new.example/", "https://last.example/notes/"):
        configure(url)
        assert "[site-moved]" in site.build(code=1)
        assert "Only the old host" in site.cli("move", "--site")
        site.page("a.md", "Other Title", date="2024-03-05 10:00")
        site.build()
        assert feed_ids(site) == ids != []


def test_each_config_has_its_own_address(pelican):
    def publish_at(url):
        pelican.write(
            "publishconf.py",
            f"import sys\nsys.path.append('.')\nfrom pelicanconf import *\nSITEURL = {url!r}\n",
        )

    pelican.configure(url="https://staging.example")
    pelican.page("a.md", "Some Post")
    publish_at(URL)
    pelican.build()
    pelican.build("-s", "publishconf.py", env=LOCKED)
    pelican.build("-s", "publishconf.py")
    pelican.build()
    publish_at("https://new.example")
    pelican.build()
    assert "move --site -f publishconf.py" in pelican.build("-s", "publishconf.py", code=1)
    pelican.cli("move", "--site")
    pelican.build("-s", "publishconf.py", env=LOCKED)


def test_a_build_for_another_place_is_no_move(site):
    site.page("a.md", "Some Title")
    site.build()
    before, config = site.lock, site.read(site.config_name)
    for url in (None, "http://localhost:8000/", "http://127.0.0.1:8000/x/"):
        site.configure(url=url)
        site.build()
    site.configure(url="https://other.example/")
    assert "site-moved" not in site.build(env={"URLHYGIENE_PREVIEW": "1"})
    if site.generator == "mkdocs":
        site.write(site.config_name, config.replace(URL, f"!ENV [PLACE, '{URL}']"))
    else:
        site.write(site.config_name, config)
        site.build("-e", 'SITEURL="https://other.example"')
        site.write(site.config_name, f"{config}import os\nSITEURL = os.environ['PLACE']\n")
    site.build(env={"PLACE": "https://pr-7.example"})
    assert site.lock == before


@pytest.mark.parametrize(
    ("config", "line"),
    [("hugo.toml", "baseURL = '{}/'"), ("_config.yml", "url: {} # the host")],
)
def test_apply_takes_the_address_from_the_generators_config(rendered, config, line):
    def build_at(url, **options):
        return rendered.cli("apply", "public", "--site-url", url, **options)

    rendered.page("a.md", "Some Title")
    rendered.write(config, line.format(URL))
    rendered.generate()
    build_at(URL)
    build_at("https://pr-7.example")
    rendered.write(config, line.format("https://new.example"))
    assert "urlhygiene move --site\n" in build_at("https://new.example", code=1)
    assert f"{URL}/ -> https://new.example/" in rendered.cli("move", "--site")
    build_at("https://new.example")


@pytest.mark.parametrize("folder", ["public", "public/docs"])
def test_cloudflare_has_the_rules_of_a_new_sub_path_or_says_why_not(rendered, folder):
    rendered.configure({"hosts": ["cloudflare"]})
    rendered.page("a.md", "Some Title", "[Manual](../a.pdf)")
    rendered.write("sources/a.pdf", "text")
    rendered.write("hugo.toml", f"baseURL = '{URL}/'")
    rendered.build()
    rendered.write("hugo.toml", f"baseURL = '{URL}/docs/'")
    rendered.cli("move", "--site")
    rendered.output.rename(rendered.root / "built")
    (rendered.root / folder).parent.mkdir(exist_ok=True)
    (rendered.root / "built").rename(rendered.root / folder)
    result = rendered.cli("apply", folder, "--site-url", f"{URL}/docs/", code=None)
    has_rule = "/a.pdf /docs/a.pdf 301" in rendered.read(f"{folder}/_redirects")
    assert has_rule == (folder == "public/docs")
    assert ("no rule for /, /a/ and /a.pdf: behind a proxy" in result) != has_rule


def test_a_new_config_file_continues_the_one_that_it_replaces(rendered):
    rendered.page("a.md", "Some Title")
    rendered.generate()
    rendered.write("config.toml", f"baseURL = '{URL}/'")
    rendered.cli("apply", "public", "--site-url", URL)
    (rendered.root / "config.toml").unlink()
    rendered.write("hugo.toml", "baseURL = 'https://new.example/'")
    moved = "apply", "public", "--site-url", "https://new.example"
    assert "[site-moved]" in rendered.cli(*moved, code=1)
    assert f"{URL}/ -> https://new.example/" in rendered.cli("move", "--site")
    rendered.cli(*moved)
