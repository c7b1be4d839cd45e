"""`recover` finds old URLs in git's history."""

import shutil

import pytest
from support.sites import prose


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


def test_recover_does_not_join_a_deleted_page_to_a_later_file_of_its_name(mkdocs):
    mkdocs.page("a.md", body=prose("wren"))
    mkdocs.commit()
    mkdocs.rename("a.md", "b.md")
    mkdocs.commit()
    mkdocs.source("b.md").unlink()
    mkdocs.commit()
    mkdocs.page("b.md", body=prose("crow"))
    mkdocs.commit()
    assert "/a/  (docs/b.md)\nRecovered 0 URLs" in mkdocs.cli("recover")


def test_recover_follows_a_rename_past_a_branch_that_edited_the_old_path(mkdocs):
    mkdocs.page("old.md", body=prose("wren").replace(" ", "\n"))
    mkdocs.commit()
    mkdocs.git("branch", "work")
    mkdocs.rename("old.md", "new.md")
    mkdocs.commit()
    mkdocs.git("checkout", "-q", "work")
    mkdocs.write("docs/old.md", mkdocs.read("docs/old.md") + "More.\n")
    mkdocs.commit()
    mkdocs.git("checkout", "-q", "main")
    mkdocs.git("merge", "-q", "-m", "Merge", "work")
    assert mkdocs.cli("recover").stdout.startswith("  /old/ -> /new/\nRecovered 1 URL.")


@pytest.mark.parametrize("body", [prose("crust"), "Quite *other* words of no use."])
def test_recover_knows_a_converted_post_by_its_title_and_date(pelican, body):
    pelican.configure(
        ARTICLE_URL="{category}/{slug}/", ARTICLE_SAVE_AS="{category}/{slug}/index.html"
    )
    pelican.write("content/bread.rst", f"Bread\n#####\n\n:date: 2024-03-05\n\n{prose('crust')}\n")
    pelican.commit()
    pelican.source("bread.rst").unlink()
    pelican.page("food/2024-bread.md", "Bread", body)
    pelican.commit()
    assert "/misc/bread/ -> /food/bread/" in pelican.cli("recover")


def test_recover_reads_the_settings_of_the_time_and_never_runs_them(pelican):
    def commit(config):
        pelican.write("pelicanconf.py", today + config)
        pelican.commit()

    pelican.configure(enabled=False)
    today = pelican.read("pelicanconf.py")
    pelican.page("a.md", "Some Post")
    pelican.page("a-fr.md", "Some Post", lang="fr")
    pelican.page("pages/p.md", "About")
    commit("open('ran', 'w')\nTOP = 'blog'\nARTICLE_URL = ARTICLE_SAVE_AS = TOP + '/{slug}.html'\n")
    commit(
        "ARTICLE_LANG_URL = '{lang}/{slug}/'\n"
        "ARTICLE_LANG_SAVE_AS = f'{ARTICLE_LANG_URL}index.html'"
    )
    commit("This is no Python.")
    pelican.page("pages/p.md", "About", save_as="me.html", url="me.html")
    commit("")
    assert pelican.cli("recover").stdout.splitlines()[:-1] == [
        "  /about/ -> /me.html",
        "  /blog/some-post.html -> /some-post/",
        "  /fr/some-post/ -> /some-post-fr.html",
    ]
    assert not (pelican.root / "ran").exists()


def test_recover_reads_an_old_mkdocs_config(mkdocs):
    mkdocs.configure(enabled=False, docs_dir="pages", use_directory_urls=False, exclude_docs="b.md")
    for name in "ab":
        mkdocs.write(f"pages/{name}.md", prose(name))
    mkdocs.commit()
    for name in "ab":
        (mkdocs.root / f"pages/{name}.md").rename(mkdocs.source(f"{name}2.md"))
    mkdocs.configure()
    mkdocs.commit()
    assert mkdocs.cli("recover").stdout.startswith("  /a.html -> /a2/\nRecovered 1 URL.")


@pytest.mark.parametrize(("old", "new"), [("docs", "."), (".", "web"), ("a/b", "c")])
def test_recover_follows_a_site_to_another_folder(mkdocs, old, new):
    def put(root, name):
        for path in [*mkdocs.root.rglob("*.md"), *mkdocs.root.rglob("mkdocs.yml")]:
            path.unlink()
        mkdocs.write(f"{root}/mkdocs.yml", config)
        mkdocs.write(f"{root}/docs/{name}.md", prose("wren"))
        mkdocs.commit()

    config = mkdocs.read("mkdocs.yml")
    put(old, "first")
    put(old, "second")
    put(new, "second")
    result = mkdocs.cli("recover", "-f", f"{new}/mkdocs.yml")
    assert "Recovered 1 URL" in result
    assert "  /first/ -> /second/" in result


def test_recover_takes_no_other_site_for_this_one(mkdocs):
    config = mkdocs.read("mkdocs.yml")
    mkdocs.write("internal/mkdocs.yml", config)
    for name in ("acme", "layoffs", "salaries"):
        mkdocs.write(f"internal/docs/{name}.md", prose(name))
    (mkdocs.root / "mkdocs.yml").unlink()
    mkdocs.commit()
    shutil.rmtree(mkdocs.root / "internal")
    mkdocs.write("mkdocs.yml", config)
    mkdocs.write("docs/setup.md", prose("acme"))
    mkdocs.commit()
    assert "Recovered 0 URLs" in mkdocs.cli("recover")


def test_recover_knows_that_a_site_had_slugs_in_its_former_folder(mkdocs):
    mkdocs.page("working-name.md", "Good News", prose("news"))
    mkdocs.publish()
    (mkdocs.root / "web").mkdir()
    mkdocs.git("mv", "docs", "mkdocs.yml", "urls.lock", "urls.snapshot", "web")
    mkdocs.commit()
    assert "Recovered 0 URLs" in mkdocs.cli("recover", "-f", "web/mkdocs.yml")


def test_recover_reads_the_old_options_of_materials_blog(mkdocs):
    mkdocs.write("docs/blog/posts/a.md", "---\ndate: 2024-03-05\n---\n# Some Post\n")
    for options in ({"post_url_format": "{file}"}, {}):
        mkdocs.configure(theme={"name": "material", "font": False}, plugins=[{"blog": options}])
        mkdocs.commit()
    assert "/blog/a/ -> /blog/2024/03/05/some-post/" in mkdocs.cli("recover")


def test_recover_finds_what_no_build_recorded_since_the_plugin(site):
    for title in ("First Title", "The Middle Title", "Last Title"):
        site.page("a.md", title, prose("wren"))
        site.publish() if title == "First Title" else site.commit()
    assert "/middle-title/ -> /last-title/\nRecovered 1 URL." in site.cli("recover")
    assert "Recovered 0 URLs" in site.cli("recover")


def test_recover_makes_no_url_of_a_post_that_had_no_slug(pelican):
    urls = dict.fromkeys(["ARTICLE_URL", "ARTICLE_SAVE_AS"], "blog/{slug}.html")
    pelican.configure(SLUGIFY_SOURCE="metadata", INDEX_SAVE_AS="blog/index.html", **urls)
    for fields in ({}, {"slug": "some-post"}):
        pelican.page("a.md", "Some Post", **fields)
        pelican.commit()
    assert pelican.cli("recover").stdout == "Recovered 0 URLs.\n"


@pytest.mark.parametrize("old", ["/blog/.html", "/blog.html", "/.html"])
def test_no_refresh_page_shadows_a_live_one(mkdocs, old):
    mkdocs.configure({"hosts": ["html"]})
    mkdocs.page("blog/index.md")
    mkdocs.page("a.md", aliases=[old])
    mkdocs.build()
    assert not (mkdocs.output / old[1:]).exists()


def test_recover_reads_both_sides_of_a_pull_from_before_the_plugin(pelican):
    pelican.page("a.md", "First Title", prose("wren"))
    pelican.commit()
    pelican.git("checkout", "-qb", "theirs")
    for title in ("Their Title", "Last Title"):
        pelican.page("a.md", title, prose("wren"))
        pelican.commit()
    pelican.git("checkout", "-q", "main")
    pelican.git("merge", "-q", "--no-ff", "-m", "Merge", "theirs")
    assert "/their-title/ -> /last-title/\nRecovered 2 URLs" in pelican.cli("recover")
