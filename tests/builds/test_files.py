"""Downloads and images that move or go."""

import gzip
import hashlib
import random
import re

import pytest
from support.deploys import static_host
from support.sites import URL, prose

from urlhygiene.hosts.refresh import LARGEST_COPY

LOCKED = {"URLHYGIENE_LOCKED": "1"}
STATIC = {"mkdocs": {}, "pelican": {"STATIC_PATHS": ["files"]}}
PDF, PNG = (random.Random(seed).randbytes(5000) for seed in range(2))


def link(site, *names):
    tags = (
        f'<img src="/files/{n}">' if n.endswith("png") else f'<a href="/files/{n}">x</a>'
        for n in names
    )
    site.page("a.md", "Guide", f"{prose('a')} {' '.join(tags)}")


@pytest.fixture
def shop(site):
    site.configure(**STATIC[site.generator])
    site.write(f"{site.content}/files/a b.pdf", PDF)
    site.write(f"{site.content}/files/a.png", PNG)
    link(site, "a%20b.pdf", "a.png")
    site.publish()
    assert "/files/" not in site.lock
    return site


def test_a_moved_file_redirects_in_one_hop_and_keeps_a_current_copy(shop):
    shop.rename("files/a b.pdf", "files/b.pdf")
    shop.rename("files/a.png", "files/new/b.png")
    shop.build_strictly(env=LOCKED)
    assert "/files/a.png -> /files/new/b.png" in shop.publish()
    assert shop.select("/guide/", "//img/@src") == ["/files/new/b.png"]
    shop.source("files/b.pdf").unlink()
    shop.write(f"{shop.content}/files/c.pdf", PDF + b"more")
    shop.publish()
    shop.write(f"{shop.content}/files/c.pdf", b"rewritten")
    shop.build_strictly()
    shop.assert_answers({"/files/a%20b.pdf": "/files/c.pdf", "/files/b.pdf": "/files/c.pdf"})
    assert (shop.output / "files/a b.pdf").read_bytes() == b"rewritten"


@pytest.mark.parametrize(("page", "up"), [("a.md", ""), ("guide/a.md", "../")])
def test_markdown_links_to_a_moved_file_are_repaired(mkdocs, page, up):
    mkdocs.page(page, body=f"[Manual]({up}a.pdf) ![Shot]({up}a.png)")
    mkdocs.write("docs/a.pdf", PDF)
    mkdocs.write("docs/a.png", PNG)
    mkdocs.publish()
    mkdocs.rename("a.pdf", "b.pdf")
    mkdocs.rename("a.png", "b.png")
    assert "[url-lost]" not in mkdocs.build()
    mkdocs.assert_answers({"/a.pdf": "/b.pdf", "/a.png": "/b.png"})
    links = mkdocs.select(f"/{page[:-3]}/", "//*[@role='main']//@*[name()='href' or name()='src']")
    assert links == [f"../{up}b.pdf", f"../{up}b.png"]


@pytest.mark.parametrize("old", ["files/tool-linux", "_static/paper.pdf"])
def test_a_download_with_no_suffix_or_among_sphinxs_static_files(rendered, old):
    rendered.write(f"sources/{old}", PDF)
    rendered.page("a.md", "A", f"[It](/{old})")
    rendered.publish()
    rendered.rename(old, "files/new")
    rendered.page("a.md", "A", "[It](/files/new)")
    assert "no findings" in rendered.publish()
    rendered.assert_answers({f"/{old}": "/files/new"})
    assert (rendered.output / old).read_bytes() == PDF
    rendered.page("files/tool-linux.md", "Tool", prose("t"))
    rendered.build()
    rendered.assert_answers({"/files/tool-linux/": 200})


@pytest.mark.parametrize("old", ["CNAME", "_static/vendor/LICENSE.txt"])
def test_a_tools_file_moves_with_no_question(rendered, old):
    rendered.write(f"sources/{old}", "text")
    rendered.publish()
    rendered.rename(old, f"{old}.old")
    assert "0 redirects, no findings" in rendered.build()


@pytest.mark.parametrize(("first", "then"), [(b"\r\n", b"\n"), (b"\n", b"\r\n")])
def test_a_text_file_is_the_same_with_the_line_ends_of_windows(rendered, first, then):
    rendered.write("sources/a.csv", (b"a,b" + first) * 5000)
    rendered.page("a.md", "A", "[It](/a.csv)")
    rendered.publish()
    snapshot = rendered.read("urls.snapshot")
    rendered.write("sources/a.csv", (b"a,b" + then) * 5000)
    rendered.build()
    assert rendered.read("urls.snapshot") == snapshot
    rendered.write("sources/a.csv", (b"a,b" + first) * 5000)
    rendered.build()
    rendered.source("a.csv").unlink()
    rendered.write("sources/b.csv", (b"a,b" + then) * 5000)
    assert "/a.csv -> /b.csv" in rendered.build()


def test_two_files_that_differ_in_line_ends_alone_are_told_apart(rendered):
    rendered.write("sources/f/unix.csv", b"a,b\n1,2\n")
    rendered.write("sources/f/windows.csv", b"a,b\r\n1,2\r\n")
    rendered.page("a.md", "A", "[It](/f/unix.csv) [It](/f/windows.csv)")
    rendered.build()
    rendered.rename("f/unix.csv", "g/lf.csv")
    rendered.rename("f/windows.csv", "g/crlf.csv")
    rendered.build()
    rendered.assert_answers({"/f/unix.csv": "/g/lf.csv", "/f/windows.csv": "/g/crlf.csv"})


def test_a_stored_digest_that_counts_line_ends_still_finds_its_file(rendered):
    rendered.write("sources/a.csv", table := b"a,b\r\n1,2\r\n")
    rendered.page("a.md", "A", "[It](/a.csv)")
    rendered.build()
    exact = f"digest={hashlib.sha256(table).hexdigest()[:16]}"
    rendered.write("urls.snapshot", re.sub(r"digest=\w+", exact, rendered.read("urls.snapshot")))
    rendered.rename("a.csv", "b.csv")
    assert "/a.csv -> /b.csv" in rendered.build()


def test_an_attachment_that_becomes_a_static_file_or_goes(pelican):
    for name in "ab":
        pelican.write(f"content/ops/{name}.pdf", name)
    pelican.page("ops/a.md", "Guide", "[a]({attach}a.pdf) [b]({attach}b.pdf)")
    pelican.publish()
    pelican.source("ops/b.pdf").unlink()
    pelican.page("ops/a.md", "Guide", "[a]({static}a.pdf)")
    result = pelican.build()
    assert result.text.count("[url-lost]") == 1
    assert "/guide/b.pdf was published" in result
    pelican.assert_answers({"/guide/a.pdf": "/ops/a.pdf"})


def test_a_dead_link_in_html_is_not_read_from_the_sources_folder(mkdocs):
    mkdocs.page("index.md", body="![Ours](a.png)")
    mkdocs.page("team/a.md", body='<img src="../a.png">')
    mkdocs.write("docs/a.png", PNG)
    mkdocs.write("docs/team/a.png", PDF)
    mkdocs.publish()
    mkdocs.rename("a.png", "b.png")
    mkdocs.source("team/a.png").unlink()
    assert "/team/a.png has no target" in mkdocs.build(code=1)


def test_a_file_may_come_back_and_leave_again(shop):
    for old, new in [("a", "b"), ("b", "a"), ("a", "c")]:
        link(shop, f"{new}.png")
        shop.rename(f"files/{old}.png", f"files/{new}.png")
        assert "no findings" in shop.publish()
    shop.assert_answers({"/files/a.png": "/files/c.png", "/files/b.png": "/files/c.png"})
    shop.source("files/c.png").unlink()
    link(shop)
    assert "no findings" in shop.build()
    shop.assert_answers({"/files/a.png": 404, "/files/b.png": 404})


def test_only_a_deleted_download_that_a_page_linked_to_is_lost(shop):
    shop.write(f"{shop.content}/files/unlinked.zip", b"zip")
    shop.page("b.md", "Other", "Run `unzip files/unlinked.zip` (or open 'unlinked.zip').")
    shop.publish()
    for name in ("a b.pdf", "a.png", "unlinked.zip"):
        shop.source(f"files/{name}").unlink()
    shop.write(f"{shop.content}/files/other.pdf", PNG[::-1])
    link(shop)
    for _ in range(2):
        result = shop.publish()
        assert "warning [url-lost] /files/a%20b.pdf was published" in result
        assert result.text.count("url-lost") == 1
    shop.cli("retire", "/files/a b.pdf")
    shop.build_strictly()
    shop.assert_answers({"/files/a%20b.pdf": 410})
    assert not (shop.output / "files/a b.pdf").exists()


@pytest.mark.parametrize("markup", ["[x](a.pdf)", "[x](<./a.pdf> 't')", "[x]\n\n[x]: a.pdf#page=2"])
def test_a_link_in_any_form_counts(mkdocs, markup):
    mkdocs.write("docs/a.pdf", PDF)
    mkdocs.page("a.md", body=markup)
    mkdocs.publish()
    mkdocs.source("a.pdf").unlink()
    mkdocs.page("a.md")
    assert "[url-lost] /a.pdf" in mkdocs.build()


@pytest.mark.parametrize("name", ["minutes-15feb2024.pdf", "minutes-2024dec03.pdf"])
def test_a_date_is_no_hash(mkdocs, name):
    mkdocs.write(f"docs/{name}", PDF)
    mkdocs.page("a.md", body=f"[Minutes]({name})")
    mkdocs.publish()
    mkdocs.rename(name, f"old/{name}")
    mkdocs.page("a.md", body=f"[Minutes](old/{name})")
    mkdocs.build()
    assert f"/{name} /old/{name} 301" in mkdocs.read("site/_redirects")


def test_styles_bundles_and_the_setting_stay_out(mkdocs):
    names = ["css/extra.css", "js/app.js", "img/logo.3fa9c2d1.png"]
    for name in names:
        mkdocs.write(f"docs/{name}", name)
    mkdocs.write("docs/a.pdf", PDF)
    mkdocs.publish()
    before = mkdocs.lock
    for name in names:
        mkdocs.rename(name, f"assets/{name}")
    mkdocs.build()
    mkdocs.configure({"files": False})
    mkdocs.rename("a.pdf", "b.pdf")
    mkdocs.build()
    assert mkdocs.lock == before


@pytest.mark.parametrize(("old", "end"), [("uploads/a.pdf", "retire"), ("cv", "forget")])
def test_a_url_from_before_the_first_build_gets_a_copy_too(any_site, old, end):
    site = any_site
    if site.generator == "pelican":  # and keep the output folder
        site.configure(**STATIC["pelican"])
    site.write(f"{site.content}/files/b.pdf", PDF)
    link(site, "b.pdf")
    site.publish()
    site.cli("move", "--add", f"/{old}", "/files/b.pdf")
    for data in (PDF, b"a new edition"):
        site.write(f"{site.content}/files/b.pdf", data)
        assert "cannot serve" not in site.build()
        assert (site.output / old).read_bytes() == data
    site.cli(end, f"/{old}")
    site.build()
    assert not (site.output / old).exists()


def test_the_copy_for_a_rule_is_not_taken_for_a_live_file(site):
    site.configure({"redirects": {"/a.pdf": "/files/b.pdf"}}, **STATIC[site.generator])
    link(site, "b.pdf")
    dirty = ["--dirty"] if site.generator == "mkdocs" else []
    for data, options in (PDF, []), (b"a new edition", dirty):
        site.write(f"{site.content}/files/b.pdf", data)
        assert "no findings" in site.build(*options)
        assert (site.output / "a.pdf").read_bytes() == data


def test_no_copy_replaces_a_file_that_the_user_keeps_in_the_output(pelican):
    pelican.configure(**STATIC["pelican"])
    pelican.write("content/files/b.pdf", PDF)
    link(pelican, "b.pdf")
    pelican.publish()
    own = pelican.write("output/a.pdf", b"the only one")
    pelican.cli("move", "--add", "/a.pdf", "/files/b.pdf")
    assert "a file or a link of yours is in the way" in pelican.build()
    assert own.read_bytes() == b"the only one"


@pytest.mark.parametrize("below", ["/manual/v1.pdf", "/manual/intro/"])
def test_no_copy_takes_the_name_of_a_folder_that_a_redirect_needs(any_site, below):
    site = any_site
    site.write(f"{site.content}/files/b.pdf", PDF)
    link(site, "b.pdf")
    site.publish()
    for old in ("/manual", below):
        site.cli("move", "--add", old, "/files/b.pdf")
    assert "cannot serve /manual: one name cannot be both a file and a folder" in site.build()
    assert (site.output / below[1:]).exists()


def test_no_copy_changes_a_compressed_download(mkdocs):
    mkdocs.configure({"redirects": {"/data.csv": "/data.csv.gz"}})
    mkdocs.write("docs/data.csv.gz", PDF)
    mkdocs.build()
    assert (mkdocs.output / "data.csv.gz").read_bytes() == PDF


def test_a_compressed_download_outlives_the_file_of_its_name(site):
    site.configure(**STATIC[site.generator])
    archive = gzip.compress(b"every year")
    site.write(f"{site.content}/files/a.csv", "this year")
    site.write(f"{site.content}/files/a.csv.gz", archive)
    link(site, "a.csv")
    site.publish()
    site.rename("files/a.csv", "files/b.csv")
    link(site, "b.csv")
    site.publish()
    assert (site.output / "files/a.csv").read_text() == "this year"
    assert (site.output / "files/a.csv.gz").read_bytes() == archive
    site.cli("retire", "/files/a.csv")
    site.build()
    assert (site.output / "files/a.csv.gz").read_bytes() == archive


def test_a_file_beside_a_moved_page_is_not_copied_to_where_it_never_was(mkdocs):
    mkdocs.configure(use_directory_urls=False)
    mkdocs.page("plan.md", body=prose("a"))
    mkdocs.write("docs/budget.xlsx", PDF)
    mkdocs.publish()
    mkdocs.rename("plan.md", "budget.md")
    assert "cannot serve" not in mkdocs.build()
    assert not (mkdocs.output / "plan.xlsx").exists()


@pytest.mark.parametrize("folder", ["content", "templates"])
def test_a_file_from_a_template_is_followed_and_missed(pelican, folder):
    def publish(pages):
        pelican.configure(TEMPLATE_PAGES=pages, THEME_TEMPLATES_OVERRIDES=["templates"])
        link(pelican, *(each.removeprefix("files/") for each in pages.values()))
        return pelican.publish()

    pelican.write(f"{folder}/show.xml", "<rss>{{ SITEURL }}</rss>")
    publish({"show.xml": "files/show.xml"})
    publish({"show.xml": "files/podcast.xml"})
    pelican.assert_answers({"/files/show.xml": "/files/podcast.xml"})
    assert "[url-lost] /files/podcast.xml was published" in publish({})


def test_a_deleted_image_that_was_attached_is_no_loss(pelican):
    image = pelican.write("content/a.png", PNG)
    pelican.page("a.md", "Guide", "![it]({attach}a.png)")
    pelican.publish()
    image.unlink()
    pelican.page("a.md", "Guide")
    assert "no findings" in pelican.build_strictly()


def test_a_large_file_gets_no_copy(mkdocs):
    mkdocs.write("docs/a.zip", bytes(LARGEST_COPY + 1))
    mkdocs.publish()
    mkdocs.rename("a.zip", "b.zip")
    mkdocs.page("a.md", body="[It](b.zip)")
    assert "cannot serve /a.zip: a file of over 10 MB" in mkdocs.build()
    assert not (mkdocs.output / "a.zip").exists()
    mkdocs.assert_answers({"/a.zip": "/b.zip"})


def test_a_renamed_attachment_is_known_by_its_content(pelican):
    for name in ("one", "two"):
        pelican.source("one.pdf").unlink(missing_ok=True)
        pelican.write(f"content/{name}.pdf", PDF)
        pelican.page("a.md", "Guide", f"[it]({{attach}}{name}.pdf)")
        assert "no findings" in pelican.publish()
    pelican.assert_answers({"/guide/one.pdf": "/guide/two.pdf", "/one.pdf": 404})


def test_a_clone_of_depth_1_follows_files_by_the_snapshot(mkdocs, tmp_path):
    with static_host(tmp_path / "www") as host:
        mkdocs.configure({"published": True}, url=host.url)
        for name, data in {"a.pdf": PDF, "a.png": PNG, "b.zip": b"zip", "secret.zip": b"x"}.items():
            mkdocs.write(f"docs/files/{name}", data)
        link(mkdocs, "a.pdf", "a.png", "b.zip")
        host.deploy(mkdocs)
        assert "secret" not in host.file("/urlhygiene.json").read_text()
        mkdocs.rename("files/a.pdf", "files/new.pdf")
        for name in ("a.png", "b.zip"):
            mkdocs.source(f"files/{name}").unlink()
        link(mkdocs, "new.pdf")
        for _ in range(2):
            result = host.deploy(mkdocs)
            assert "[url-lost] /files/b.zip" in result
            assert "a.png" not in result
    assert host.file("/files/a.pdf").read_bytes() == PDF


def test_a_file_that_had_a_copy_is_followed_back_to_an_earlier_name(mkdocs):
    for name in ("a.pdf", "members/copy.pdf"):
        mkdocs.write(f"docs/{name}", PDF)
    for old, new in ("a", "a"), ("a", "b"), ("b", "c"), ("c", "b"):
        mkdocs.rename(f"{old}.pdf", f"{new}.pdf")
        mkdocs.page("a.md", body=f"[It]({new}.pdf)")
        assert "[url-lost]" not in mkdocs.build()
    mkdocs.assert_answers({"/a.pdf": "/b.pdf", "/c.pdf": "/b.pdf"})


def test_an_old_url_follows_edits_and_not_a_copy_that_was_there_before(mkdocs):
    mkdocs.write("docs/a.pdf", PDF)
    mkdocs.publish()
    mkdocs.rename("a.pdf", "b.pdf")
    mkdocs.page("a.md", body="[It](b.pdf)")
    mkdocs.publish()
    mkdocs.write("docs/archive/b.pdf", PDF)
    mkdocs.publish()
    mkdocs.write("docs/b.pdf", b"a new edition")
    mkdocs.build()
    mkdocs.assert_answers({"/a.pdf": "/b.pdf"})


def test_a_file_with_a_private_copy_is_followed_as_another_takes_its_name(mkdocs, tmp_path):
    mkdocs.write("docs/members/copy.pdf", PDF)
    mkdocs.write("docs/files/a.pdf", PDF)
    link(mkdocs, "a.pdf")
    mkdocs.publish()
    mkdocs.rename("files/a.pdf", "files/b.pdf")
    link(mkdocs, "b.pdf")
    mkdocs.publish()
    mkdocs.rename("files/b.pdf", "files/c.pdf")
    mkdocs.write("docs/files/b.pdf", "another")
    link(mkdocs, "b.pdf", "c.pdf")
    mkdocs.commit()
    mkdocs.clone(tmp_path / "shallow", "--depth=1")
    mkdocs.build()
    mkdocs.assert_answers({"/files/a.pdf": "/files/c.pdf"})


def test_a_download_that_the_user_sent_on_follows_its_target(mkdocs):
    mkdocs.page("a.md", body="[Manual](old.pdf)")
    mkdocs.write("docs/old.pdf", PNG)
    mkdocs.publish()
    mkdocs.source("old.pdf").unlink()
    mkdocs.write("docs/a.pdf", PDF)
    mkdocs.page("a.md", body="[Manual](a.pdf)")
    mkdocs.commit()
    mkdocs.cli("move", "/old.pdf", "/a.pdf")
    mkdocs.publish()
    mkdocs.write("docs/archived.pdf", PDF)
    mkdocs.write("docs/a.pdf", b"a new edition")
    mkdocs.page("a.md", body="[Manual](a.pdf) [Earlier](archived.pdf)")
    mkdocs.publish()
    mkdocs.assert_answers({"/old.pdf": "/a.pdf"})
    mkdocs.rename("a.pdf", "b.pdf")
    mkdocs.page("a.md", body="[Manual](b.pdf)")
    mkdocs.publish()
    mkdocs.write("docs/a.pdf", b"another file")
    mkdocs.publish()
    mkdocs.assert_answers({"/old.pdf": "/b.pdf"})


@pytest.mark.parametrize("suffix", ["pdf", "png"])
def test_the_name_that_a_file_had_before_it_was_published_stays_private(mkdocs, suffix):
    mkdocs.configure(exclude_docs="drafts/")
    mkdocs.write(f"docs/drafts/initech.{suffix}", PDF)
    mkdocs.publish()
    mkdocs.rename(f"drafts/initech.{suffix}", f"files/offer.{suffix}")
    link(mkdocs, f"offer.{suffix}")
    mkdocs.build()
    assert "initech" not in mkdocs.read("site/_redirects")


def test_a_blogs_file_is_not_missed_at_the_path_of_its_source(mkdocs):
    mkdocs.configure(plugins=["blog"], theme="material")
    mkdocs.write("docs/blog/posts/slides.pdf", PDF)
    post = "---\ndate: 2024-03-05\n---\n# Talk\n\n"
    mkdocs.write("docs/blog/posts/a.md", f"{post}[Slides](slides.pdf)")
    mkdocs.publish()
    mkdocs.source("blog/posts/slides.pdf").unlink()
    mkdocs.write("docs/blog/posts/a.md", post)
    assert re.findall(r"url-lost\] (\S+)", mkdocs.build().text) == ["/blog/slides.pdf"]


def test_an_unlinked_file_is_not_missed_for_the_links_to_its_namesake(shop):
    shop.write(f"{shop.content}/files/old/a b.pdf", PNG[::-1])
    shop.publish()
    shop.source("files/old/a b.pdf").unlink()
    assert "url-lost" not in shop.build()


def test_an_empty_file_does_not_become_any_other(mkdocs):
    mkdocs.write("docs/files/todo.txt", "")
    link(mkdocs, "todo.txt")
    mkdocs.publish()
    mkdocs.rename("files/todo.txt", "files/other.csv")
    link(mkdocs, "other.csv")
    assert "[url-lost] /files/todo.txt" in mkdocs.build()


def test_a_file_that_a_post_still_links_to_is_missed(pelican):
    pelican.write("content/files/a.pdf", PDF)
    pelican.page("a.md", "Guide", "[Manual]({static}/files/a.pdf)")
    pelican.publish()
    pelican.source("files/a.pdf").unlink()
    assert "[url-lost] /files/a.pdf" in pelican.build("--delete-output-directory", code=1)


def test_a_script_that_a_page_names_by_its_full_url_is_missed(mkdocs):
    for name in ("install.sh", "other.sh"):
        mkdocs.write(f"docs/{name}", name)
    commands = f"curl {URL}/install.sh https://other.example/other.sh"
    mkdocs.page("a.md", body=f"{prose('a')}\n\n    {commands}")
    mkdocs.publish()
    for name in ("install.sh", "other.sh"):
        mkdocs.source(name).unlink()
    assert re.findall(r"\[url-lost\] (\S+)", mkdocs.build().text) == ["/install.sh"]
