"""import and recover."""

import gzip

import pytest
from support.servers import mock_site
from support.sites import URL, prose

from urlhygiene.commands.importing.lists import read_text
from urlhygiene.support import files

SITEMAP = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{}</urlset>'


@pytest.fixture
def docs(mkdocs):
    mkdocs.page("new.md", "The New Page", "## Part")
    return mkdocs


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_redirects", "# c\n/a/ /b/\n/b/ /new/#part 301!\n/c/ https://x.example/ 308\n"),
        ("list.csv", f"Old,New\n/a/,/b/\n{URL}/b/,/new/#part\n/c/,https://x.example/\n"),
        (
            "old.yml",
            "theme: !ENV x\nplugins:\n- redirects:\n    redirect_maps:\n      a.md: b.md\n"
            "      b.md: new.md#part\n      c/index.md: https://x.example/\n",
        ),
    ],
)
def test_chains_are_flattened_and_a_second_run_changes_nothing(docs, name, text):
    docs.write(name, text)
    assert "Imported 3 URLs" in docs.cli("import", name)
    before = docs.lock
    assert "Imported 0 URLs; 3 known already" in docs.cli("import", name)
    assert docs.lock == before
    docs.build()
    part = "/new-page/#part"
    docs.assert_answers(
        {"/a/": part, "/b/": part, "/c/": "https://x.example/", "/new/": "/new-page/"}
    )


def test_what_cannot_be_placed_is_listed(docs):
    rules = ["/a /b", "/b /a", "/c /none/", "/new-page/ /", "/v1/* /v2/:splat", "/t / 302", "junk"]
    docs.write("_redirects", "\n".join([*rules, "/dead /404.html 410", "/x.asp id=1 /new/"]))
    result = docs.cli("import", "_redirects", code=1)
    assert "_redirects:1: /a is a loop: /a -> /b -> /a" in result
    assert "_redirects:3: /c leads to /none/, which does not exist" in result
    assert "_redirects:4: /new-page/ already is a live page" in result
    assert "Imported 2 URLs; 0 known already, 7 not placed" in result
    docs.build()
    docs.assert_answers({"/dead": 410, "/x.asp?id=1": "/new-page/"})


def test_a_sitemap_can_come_from_a_url_with_an_index(docs):
    docs.build()
    docs.page("later.md", "A Later Page")
    urls = "".join(f"<url><loc>{URL}/{name}/</loc></url>" for name in ("new", "later", "unknown"))
    index = f"<sitemapindex><sitemap><loc>{URL}/part.xml.gz</loc></sitemap></sitemapindex>"
    served = {
        "/sitemap.xml": index.encode(),
        "/part.xml.gz": gzip.compress(SITEMAP.format(urls).encode()),
    }
    with mock_site(lambda path: (200, {}, served[path])) as address:
        result = docs.cli("import", f"{address}/sitemap.xml", code=1)
    assert "/unknown/ has no page" in result
    docs.build()
    docs.assert_answers({"/later/": "/later-page/"})


def test_another_history_is_merged(docs):
    docs.build()
    committed = docs.lock
    docs.page("new.md", "Middle Title")
    docs.build()
    docs.write("other.lock", docs.lock)
    docs.write("urls.lock", committed)
    docs.page("new.md", "Last Title")
    assert "Imported 1 URL;" in docs.cli("import", "other.lock")
    assert "Imported 0 URLs" in docs.cli("import", "other.lock")
    docs.build()
    docs.assert_answers({"/middle-title/": "/last-title/"})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "urls.lock">]><urlset>&e;</urlset>', "entities"),
        ("s.xml", "<urlset><url>", "is not valid XML"),
        ("a.csv", "/a/,/new/\n/b/,javascript:alert(1)\n", "a.csv:2: 'javascript:alert(1)' is not"),
        ("a.csv", "/a/,//evil.example/\n", "a.csv:1: '//evil.example/' is not"),
        ("a.csv", "/../a/,/new/\n", "'..' segment"),
        ("a.csv", "", "holds no URLs"),
    ],
)
def test_a_bad_list_is_refused_whole(docs, name, text, message):
    docs.write(name, text)
    assert message in docs.cli("import", name, code=2)
    assert not (docs.root / "urls.lock").exists()


@pytest.mark.parametrize(
    "data",
    [
        "/é/,/b/\n/c/,/d/".encode(),
        "\ufeffold;new\r\n/é/;/b/\r\n;\r\n/c/;/d/\r\n".encode(),
        "Our redirects, 2024\n\nOld URL\tNew URL\n/é/\t/b/\n/c/\t/d/\n".encode("utf-16"),
        'sep=;\nNote;To;From\n"a; b";/b/;/é/\n;/d/;/c/\n'.encode("cp1252"),
        '1, "/é/", "/b/", 301, 01/02/2024\n2, "/c/", "/d/", 301,\n'.encode("utf-16-le"),
        "From,To\r/é/,/b/\r/c/,/d/\r".encode(),
    ],
    ids=["bare", "semicolons", "UTF-16 with a title", "reversed", "more columns", "old Mac"],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_spreadsheets_save_a_list_in_many_ways(data, name):
    rows = read_text(files.decode_text(data, name, "cp1252"), name).rows
    assert [(row.old, row.new) for row in rows] == [("/é/", "/b/"), ("/c/", "/d/")]


def test_recover_follows_renames_and_lists_deletions(mkdocs, tmp_path):
    mkdocs.page("first.md", body=prose("wren"))
    mkdocs.page("deleted.md", body=prose("gull"))
    mkdocs.commit("2020-01-01T00:00:00+00:00")
    mkdocs.rename("first.md", "guide/second.md")
    mkdocs.source("deleted.md").unlink()
    mkdocs.commit("2021-01-01T00:00:00+00:00")
    mkdocs.rename("guide/second.md", "third.md")
    mkdocs.commit("2022-01-01T00:00:00+00:00")

    assert "Would recover 1 URL" in mkdocs.cli("recover", "--dry-run", "--since", "2021-06-01")
    assert "Would recover 1 URL" in mkdocs.cli("recover", "--dry-run", "--since", "HEAD~1")
    assert "give a commit" in mkdocs.cli("recover", "--since", "yesterdy", code=2)
    assert not (mkdocs.root / "urls.lock").exists()
    assert "/deleted/  (docs/deleted.md)" in mkdocs.cli("recover")
    assert "Recovered 0 URLs" in mkdocs.cli("recover")
    mkdocs.build()
    mkdocs.assert_answers({"/first/": "/third/", "/guide/second/": "/third/", "/deleted/": 404})

    mkdocs.git("clone", "-q", "--depth=1", mkdocs.root.as_uri(), tmp_path / "shallow")
    assert "This clone is shallow" in mkdocs.cli("recover", "-f", tmp_path / "shallow/mkdocs.yml")


def test_recover_works_out_old_titles_and_slugs_from_before_the_plugin(pelican):
    assert "not in a git repository" in pelican.cli("recover", code=2)
    versions = [
        ("A Draft", {"status": "draft"}),
        ("The First Title", {}),
        ("X", {"slug": "chosen"}),
    ]
    for title, fields in [*versions, ("The Last Title", {})]:
        pelican.page("a.md", title, **fields)
        pelican.commit()
    pelican.build()
    pelican.commit()
    pelican.page("a.md", "The Newest Title")
    pelican.build()
    pelican.commit()
    assert "Recovered 2 URLs" in pelican.cli("recover")
    pelican.build()
    olds = dict.fromkeys(["/the-first-title/", "/chosen/"], "/newest-title/")
    pelican.assert_answers(olds | {"/a-draft/": 404, "/the-newest-title/": 404})


def test_urls_without_a_scheme_or_outside_the_site(docs):
    docs.configure(url=f"{URL}/docs/")
    docs.write("a.csv", f"site.example/docs/a,/new/\n{URL}/blog/b,/new/\n")
    assert f"a.csv:2: {URL}/blog/b lies outside {URL}/docs/" in docs.cli("import", "a.csv", code=1)
    assert "\n/a\tdocs/new.md" in docs.lock


def test_recover_does_not_join_a_deleted_page_to_a_later_file_of_its_name(mkdocs):
    mkdocs.page("a.md", body=prose("wren"))
    mkdocs.commit()
    mkdocs.rename("a.md", "b.md")
    mkdocs.commit()
    mkdocs.source("b.md").unlink()
    mkdocs.commit()
    mkdocs.page("b.md", body=prose("crow"))
    mkdocs.commit()
    assert "/a/  (docs/a.md)\nRecovered 0 URLs" in mkdocs.cli("recover")
