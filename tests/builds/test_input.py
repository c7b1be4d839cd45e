"""Input as people save it, and input that is plain bad."""

import pytest

from urlhygiene.support import files

BOMB = "a0: &a0 [x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)
)


def test_the_way_a_page_was_saved_makes_no_difference(site):
    date = "date: 2024-03-05\n"
    pages = {
        "f": f"\ufeff---\n{date}title: The F Page\naliases: [/f1/, /f2/]\n---\nx".replace(
            "\n", "\r\n"
        ),
        "b": f"---\n{date}Title: The B Page\nslug:\nAliases: /b1/, /b2/\nhandler: 1\n...\nx",
        "c": f"{date}Title: The C Page\nSlug:\nAliases: /c1/\n    /c2/\n\nx",
        "d": f"---\n{date}title: 'The D Page'\nslug: null\naliases:\n- /d1/\n- /d2/\n---\nx",
        "e": f"{date}title: The E Page\naliases: ['/e1/', '/e2/']\n\nx",
    }
    for name, text in pages.items():
        site.write(f"{site.content}/{name}.md", text.encode())
    site.build_strictly()
    site.assert_answers({f"/{name}{n}/": f"/{name}-page/" for name in pages for n in (1, 2)})


def test_decomposed_accents_in_a_file_name_are_composed(mkdocs):
    mkdocs.page("cafe\u0301.md")
    mkdocs.page("index.md", body="[x](cafe\u0301.md)")
    mkdocs.build_strictly()
    with mkdocs.hosts() as (nginx, _):
        assert nginx.get("/cafe%CC%81/") == (301, "/caf%C3%A9/")
    before = mkdocs.lock
    mkdocs.rename("cafe\u0301.md", "café.md")
    mkdocs.page("index.md")
    mkdocs.build_strictly()
    assert mkdocs.lock == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("slug: ../../escape", "'..' segment"),
        ('slug: "a\\nb"', "control character"),
        ("slug: /rooted", "is not a part of a URL"),
        ("aliases: /../../escape/", "'..' segment"),
        ('aliases: "/a\\u0000"', "control character"),
        ("redirect_from: //evil.example/", "not a path on this site"),
        ("canonical: javascript:alert(1)", "not a usable URL"),
        ("x: !!python/object/apply:os.mkdir [escape]", "!!python tag"),
        (BOMB, "expands to over 100,000 values"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_page_stops_the_build_and_touches_nothing(site, line, message):
    site.write("urls.lock", before := "# urlhygiene history, format 1\n")
    site.write(f"{site.content}/bad.md", f"---\ntitle: Bad\ndate: 2024-03-05\n{line}\n---\nx\n")
    result = site.build(code=1)
    assert f"urlhygiene: {site.content}/bad.md: " in result
    assert message in result
    assert site.lock == before
    assert not list(site.root.parent.rglob("escape*"))


def test_nothing_is_written_through_a_link(pelican, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "file").write_text("mine")
    pelican.output.mkdir()
    (pelican.output / "linked").symlink_to(outside)
    for name in ("output/sitemap.xml", "output/old.html"):
        (pelican.root / name).symlink_to(outside / "file")
    pelican.page("a.md", "Some Post", aliases=["/linked/old/", "/old.html"])
    assert "cannot serve /linked/old/ and /old.html" in pelican.build()
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("file", "mine")]


def test_files_of_the_users_are_not_overwritten(pelican):
    mine = '<a href="/the-some-post/">'
    pelican.configure(OUTPUT_RETENTION=["kept"])
    pelican.write("output/kept/index.html", mine)
    pelican.write("nginx-redirects/server.conf", "# mine")
    pelican.page("a.md", "The Some Post")
    assert "server.conf: is not ours to replace" in pelican.build(code=1)
    assert (pelican.html("/kept/"), pelican.read("nginx-redirects/server.conf")) == (mine, "# mine")


def test_a_linked_static_file_is_not_edited_in_place(pelican):
    pelican.configure(STATIC_PATHS=["_redirects"], STATIC_CREATE_LINKS=True)
    pelican.write("content/_redirects", "/x /\n")
    pelican.page("a.md", "The Some Post")
    pelican.build()
    pelican.build()
    assert pelican.read("content/_redirects") == "/x /\n"
    assert pelican.html("/_redirects").count("/x /\n") == 1


def test_odd_pages_are_read_whole_or_reported(folder):
    link = '<a href="/missing">'
    pages = {
        "empty": b"",
        "latin": f"<p>café{link}".encode("cp1252"),
        "deep": ("<div>" * 50_000 + link).encode(),
        "big": ("<p>text</p>" * 2_000_000 + link).encode(),
    }
    for name, data in pages.items():
        folder.write(f"{name}.html", data)
    assert "On 3 pages: /big.html, /deep.html and /latin.html" in folder.cli("check", ".", code=1)
    with (folder.root / "huge.html").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    assert "huge.html: is larger than the limit of 100 MB" in folder.cli("check", ".", code=2)


def test_a_source_that_is_not_utf_8_is_named(mkdocs):
    mkdocs.write("docs/a.md", "# Café".encode("cp1252"))
    assert "docs/a.md: is not UTF-8" in mkdocs.build(code=1)


def test_the_nginx_folder_may_not_be_published(mkdocs):
    mkdocs.configure({"nginx": {"dir": "site/nginx"}})
    assert "nginx.dir: site/nginx lies in the output folder" in mkdocs.build(code=1)
