"""`apply` after Zensical, Sphinx and Hugo."""

import gzip

import pytest
from support.built_sites import Hugo, Sphinx, Zensical
from support.sites import URL, prose, run
from support.tools import beside_other_generators


@pytest.fixture(params=[Zensical, Sphinx, Hugo], ids=lambda kind: kind.__name__)
def built(request, tmp_path):
    return request.param(tmp_path)


def test_pages_and_headings_are_followed_and_losses_reported(built):
    built.put("install", "Install", {"On Linux": prose("linux"), "On Windows": prose("windows")})
    built.put("usage", "Usage", {"Old Heading": prose("use"), "Other": prose("other")})
    built.put("doomed", "Doomed")
    assert "Commit urls.lock and urls.snapshot" in built.build()

    built.delete("install")
    edited = f"{prose('linux')} {prose('more', 15)}"
    built.put("setup", "Setting Up", {"On Linux": edited, "On Windows": prose("windows")})
    built.put("usage", "Usage", {"New Heading": prose("use"), "Other": prose("other")})
    built.delete("doomed")
    result = built.build(code=1)
    assert result.text.count("[url-lost]") == 1
    assert f"urlhygiene retire {built.at('doomed')}" in result

    run(beside_other_generators("urlhygiene"), "retire", built.at("doomed"), cwd=built.root)
    built.apply()
    built.assert_answers({built.at("install"): built.at("setup"), built.at("doomed"): 410})
    [heading] = built.select(built.at("usage"), "//h2[span/@id='old-heading']")
    assert heading.text_content().startswith("New Heading")
    assert built.canonicals(built.at("setup")) == [URL + built.at("setup")]
    assert built.at("setup") in built.sitemap()

    before = built.files()
    assert "Commit" not in built.apply()
    assert built.files() == before


@pytest.mark.parametrize(("kind", "flag"), [(Hugo, "Delete the folder"), (Sphinx, "-M clean")])
def test_a_leftover_is_noticed_and_its_rename_followed_once_it_is_cleared(tmp_path, kind, flag):
    site = kind(tmp_path)
    site.put("old", "Old", {"Part": prose("text")})
    site.put("kept", "Kept")
    assert "left over" not in site.build()
    leftover = site.html(site.at("old"))
    site.delete("old")
    site.put("new", "New", {"Part": prose("text")})
    assert flag in site.build(clean=False)
    assert flag in site.apply()
    assert site.html(site.at("old")) == leftover

    assert "left over" not in site.build()
    site.assert_answers({site.at("old"): site.at("new")})

    # A colleague's folder still has the page, which must not take its URL back.
    lock, file = site.lock, next(site.output.glob("old*"))
    (file / "index.html" if file.is_dir() else file).write_text(leftover)
    assert flag in site.apply()
    assert (site.lock, site.html(site.at("old"))) == (lock, leftover)


def test_hugos_aliases_become_301s_and_its_pagination_is_not_tracked(tmp_path):
    site = Hugo(tmp_path)
    for name in ("one", "two", "three"):
        site.write(f"content/{name}.md", site.text(name, {"Part": prose(name)}, tags=["before"]))
    site.build()
    assert "/page/" not in site.lock
    own_sitemap = site.read("public/sitemap.xml")
    site.generate()
    assert site.read("public/sitemap.xml") == own_sitemap

    site.delete("three")
    site.write(
        "content/fourth.md",
        site.text("Fourth", {"All": prose("new")}, aliases=["/three/"], tags=["after"]),
    )
    for name in ("one", "two"):
        site.write(f"content/{name}.md", site.text(name, {"Part": prose(name)}, tags=["after"]))
    site.build()
    assert "urlhygiene" not in site.html("/three/")
    site.assert_answers(
        {
            "/three/": "/fourth/",
            "/tags/before/": "/tags/after/",
            "/tags/before/index.xml": "/tags/after/index.xml",
        }
    )
    before = site.files()
    site.apply()
    assert site.files() == before

    site.write("content/fourth.md", site.text("Fourth", {"All": prose("new")}, tags=["after"]))
    site.build()
    site.assert_answers({"/three/": "/fourth/"})


def test_sphinxs_redirect_pages_become_301s(tmp_path):
    site = Sphinx(tmp_path)
    site.put("page", "Page")
    settings = "extensions = ['sphinx_reredirects']\nredirects = {'a/old': '../page.html#usage'}\n"
    site.write("source/conf.py", site.read("source/conf.py") + settings)
    site.build()
    site.assert_answers({"/a/old.html": "/page.html#usage"})


def test_zensicals_redirects_become_301s_and_anchors(tmp_path):
    site = Zensical(tmp_path)
    site.put("page", "Page")
    moves = {"old.md": "page.md", "page.md#older": "page.md#usage", "out.md": "https://x.example/"}
    site.configure(plugins=[{"redirects": {"redirect_maps": moves}}])
    site.build()
    site.assert_answers({"/old/": "/page/", "/out/": "https://x.example/"})
    assert site.select("/page/", "//h2[@id='usage']/span/@id") == ["older"]


def test_the_compressed_sitemap_of_mkdocs_outlives_the_move_to_zensical(tmp_path):
    site = Zensical(tmp_path)
    site.put("page", "Page")
    site.build()
    packed = (site.output / "sitemap.xml.gz").read_bytes()
    assert gzip.decompress(packed) == (site.output / "sitemap.xml").read_bytes()
    assert set(site.sitemap()) == {"/", "/page/"}


def test_ids_that_a_hook_made_outlive_the_move_to_zensical(mkdocs):
    hook = "def on_page_markdown(markdown, **_):\n    return markdown.replace('@', '## Made')\n"
    mkdocs.write("hook.py", hook)
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.write("docs/page.md", f"# Page\n\n{prose('a')}\n\n@\n\n{prose('b')}\n")
    mkdocs.build()
    mkdocs.cli("apply", mkdocs.output)
    site = Zensical(mkdocs.root)
    site.build()
    assert site.select("/page/", "//*[@id='made']/@id") == ["made"]


def test_a_plugins_history_carries_over_to_zensical_and_back(mkdocs):
    config = {"theme": {"name": "material", "font": False}, "plugins": ["blog"]}
    mkdocs.configure(**config)
    mkdocs.page("blog/index.md", body="# Blog")
    mkdocs.page("a.md", "The First Page", prose("first"))
    mkdocs.publish()
    mkdocs.page("guide/b.md", "A Later Page", prose("later"))
    post = f"---\ndate: 2024-01-01\n---\n# The Story of a Post\n\n{prose('post')}\n"
    mkdocs.write("docs/blog/posts/p.md", post)
    mkdocs.publish()

    config_text = mkdocs.read("mkdocs.yml")
    site = Zensical(mkdocs.root)
    site.write("mkdocs.yml", config_text)
    site.build()
    day = "/blog/2024/01/01"
    moves = {"/first-page/": "/a/", "/guide/later-page/": "/guide/b/"}
    site.assert_answers({**moves, f"{day}/story-post/": f"{day}/the-story-of-a-post/"})
    assert "/first-page/  301 to /a/" in site.cli("history")
    site.commit()
    site.rename("guide/b.md", "c.md")
    site.build()
    site.assert_answers({"/guide/later-page/": "/c/", "/guide/b/": "/c/"})
    site.commit()

    mkdocs.build_strictly()
    mkdocs.assert_answers(
        {"/a/": "/first-page/", "/c/": "/later-page/", "/guide/b/": "/later-page/"}
    )
    assert "/a/           301 to /first-page/" in mkdocs.cli("history")
