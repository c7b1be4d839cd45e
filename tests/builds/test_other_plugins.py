"""A page is seen as the generator finally sees it, whatever other plugins supply or copy."""

import json

import pytest
from support.sites import prose

CI = {"CI": "true"}
MATERIAL = {"name": "material", "font": False}


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("Installing {{ product.name }}", {}),
        ("Installing {% if product %}It{% endif %}", {}),
        (
            "Installing [[ product.name ]]",
            {"j2_variable_start_string": "[[", "j2_variable_end_string": "]]"},
        ),
    ],
)
def test_no_slug_is_made_of_a_template(mkdocs, title, options):
    mkdocs.configure(plugins=[{"macros": options}], extra={"product": {"name": "Wren"}})
    mkdocs.page("install.md", title)
    mkdocs.page("code.md", "Writing `{{ name }}` Tags", render_macros=False)
    assert "no findings" in mkdocs.build_strictly()
    assert set(mkdocs.sitemap()) == {"/", "/install/", "/writing-name-tags/"}


def test_inherited_keys_count_as_the_pages_own(mkdocs):
    mkdocs.configure(plugins=["meta"], theme=MATERIAL)
    mkdocs.write("docs/private/.meta.yml", "noindex: true\nurlhygiene_ignore: [url-structure]")
    mkdocs.write("docs/de/.meta.yml", "lang: de\nmodified: 2020-02-03")
    mkdocs.page("private/My_Notes.md")
    mkdocs.page("de/a.md", "Die Größe der Bilder")
    mkdocs.build_strictly()
    assert mkdocs.sitemap() == {"/": None, "/de/groesse-bilder/": "2020-02-03"}
    assert mkdocs.select("/private/My_Notes/", "//meta[@name='robots']/@content") == ["noindex"]


def test_keys_that_a_hook_sets_count_too(mkdocs):
    hook = """
        def on_page_markdown(markdown, page, **_):
            if page.file.name == "copy":
                page.meta.update(canonical="index.md", aliases=["/older/"])
        """
    mkdocs.write("hook.py", hook)
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.page("copy.md")
    mkdocs.build_strictly()
    assert mkdocs.canonicals("/copy/") == [f"{mkdocs.url}/"]
    mkdocs.assert_answers({"/older/": "/copy/"})


def test_a_dead_link_in_a_monorepo_is_told_the_path_that_mkdocs_takes(mkdocs):
    mkdocs.configure(plugins=["monorepo"], nav=["index.md", {"API": "!include ./v3/mkdocs.yml"}])
    mkdocs.write("v3/mkdocs.yml", "site_name: api\nnav: [reference.md]\n")
    mkdocs.write("v3/docs/reference.md", "# Reference")
    mkdocs.page("index.md", body="[It](old/reference.md)")
    assert "link to api/reference.md" in mkdocs.build(code=1)


def test_a_monorepos_real_sources_are_recorded_followed_and_pinned(mkdocs):
    nav = ["index.md", {"Api": "!include services/api/mkdocs.yml"}]
    mkdocs.configure({"redirects": {"/old/": "api/a.md"}}, plugins=["monorepo"], nav=nav)
    mkdocs.write("services/api/mkdocs.yml", "site_name: api\nnav: [index.md]")
    mkdocs.write("services/api/docs/index.md", "# Api")
    mkdocs.content = "services/api/docs"
    mkdocs.page("a.md", "First Title", prose("wren"))
    mkdocs.publish()
    owners = {line.split("\t")[1] for line in mkdocs.lock.splitlines()[2:] if line}
    assert owners - {"site:mkdocs.yml"} == {
        "docs/index.md",
        "services/api/docs/index.md",
        "services/api/docs/a.md",
    }
    for title in ("Middle Title", "Last Title"):
        mkdocs.page("a.md", title, prose("wren"))
        mkdocs.commit()
    mkdocs.publish()
    mkdocs.assert_answers(dict.fromkeys(["/old/", "/api/middle-title/"], "/api/last-title/"))
    mkdocs.build(env={"URLHYGIENE_LOCKED": "1"})
    mkdocs.cli("pin", "--all")
    assert "slug: last-title" in mkdocs.read("services/api/docs/a.md")


def test_a_hook_that_builds_from_a_temporary_copy_leaves_no_trace(mkdocs):
    hook = """
        import shutil, tempfile
        def on_config(config):
            global folder
            folder = tempfile.TemporaryDirectory()
            config.docs_dir = shutil.copytree(config.docs_dir, f"{folder.name}/copy")
        """
    mkdocs.write("hook.py", hook)
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.page("a.md", "Some Title", '<a href="/none/">')
    assert "docs/a.md:5: error [link-broken]" in mkdocs.build(code=1)
    assert "\tdocs/a.md" in mkdocs.lock


def test_pin_writes_into_an_edited_page_and_names_a_generated_one(mkdocs):
    script = """
        import mkdocs_gen_files as files
        files.open("a.md", "a").write("More.")
        files.open("made.md", "w").write("---\\ntitle: Made Page\\n---\\n")
        """
    mkdocs.write("gen.py", script)
    mkdocs.configure(plugins=[{"gen-files": {"scripts": ["gen.py"]}}])
    mkdocs.page("a.md", "Some Title")
    mkdocs.build()
    assert "made.md: not pinned: a plugin generates it" in mkdocs.cli("pin", "docs", code=1)
    assert "slug: some-title" in mkdocs.read("docs/a.md")


def test_pin_writes_a_slug_that_a_reader_only_made_up(pelican):
    reader = """
        from pelican import signals
        from pelican.readers import MarkdownReader

        class Reader(MarkdownReader):
            def read(self, path):
                text, fields = super().read(path)
                return text, {"slug": fields["title"].lower().replace(" ", "-"), **fields}

        def install(readers):
            readers.reader_classes["md"] = Reader

        def register():
            signals.readers_init.connect(install)
        """
    pelican.write("plugins/derive.py", reader)
    pelican.configure(plugins=["derive"], PLUGIN_PATHS=["plugins"])
    pelican.write("content/a.md", "Title: The Post\nDate: 2024-01-01\n\nText.")
    assert "having a slug" not in pelican.build()
    assert "content/a.md: slug: the-post" in pelican.cli("pin", "content/a.md")
    assert "left alone" in pelican.cli("pin", "content/a.md")


def test_a_slug_from_a_file_name_needs_no_pin(pelican):
    pelican.configure(FILENAME_METADATA="(?P<slug>.*)")
    pelican.page("named.md", "Some Post")
    assert "left alone" in pelican.cli("pin", "content/named.md")


def test_a_feed_plugin_with_frozen_items_keeps_its_ids(mkdocs):
    """mkdocs-rss-plugin 1.16 holds its items in named tuples."""
    hook = """
        from collections import namedtuple
        from pathlib import Path
        Item = namedtuple("Item", "guid")
        pages_to_filter = []
        def on_page_content(html, page, **_):
            pages_to_filter.append(Item(page.canonical_url))
        def on_post_build(config):
            Path(config.site_dir, "feed.txt").write_text(pages_to_filter[-1].guid)
        """
    mkdocs.write("hook.py", hook)
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.page("a.md", "Some Title")
    mkdocs.build()
    assert mkdocs.html("/feed.txt") == f"{mkdocs.url}/a/"


def test_a_page_that_a_plugin_makes_with_no_file(pelican):
    pelican.page("a.md", "Some Post")
    hook = """
from pelican import contents, signals
def add(generator):
    given = {"settings": generator.settings, "context": generator.context}
    generator.pages.append(contents.Page("<p>Text</p>", {"title": "Made"}, **given))
signals.page_generator_finalized.connect(add)
"""
    pelican.write("pelicanconf.py", pelican.read("pelicanconf.py") + hook)
    pelican.build_strictly()
    assert "made" in pelican.lock


@pytest.mark.parametrize("is_flat", [False, True])
def test_a_slug_changes_nothing_in_what_search_leaves_out(mkdocs, is_flat):
    rules = {
        "exclude": ["a.md", "b.md#part", "c.md", "staff-notes-d.md"],
        "ignore": ["c.md#part"],
        "exclude_unreferenced": True,
    }
    nav = ["index.md", *(f"{name}.md" for name in "abcde")]
    plugins = ["search", {"exclude-search": rules}]
    mkdocs.configure(plugins=plugins, nav=nav, use_directory_urls=not is_flat)
    mkdocs.page("index.md")
    for name in "abcdef":
        mkdocs.page(
            f"{name}.md",
            f"Staff Notes {name}",
            "## Part\n\nOne\n\n## Rest\n\nTwo",
            slug=f"staff-notes-{name}",
        )
    mkdocs.build()
    index = json.loads((mkdocs.output / "search/search_index.json").read_text())
    found = {each["location"].replace(".html", "/") for each in index["docs"]}
    assert {each.removeprefix("staff-notes-") for each in found if "#" in each} == {
        "b/#rest",
        "c/#part",
        "e/#part",
        "e/#rest",
    }


def test_init_leaves_print_site_last(mkdocs):
    mkdocs.configure(enabled=False, plugins=["search", "print-site"], theme=MATERIAL)
    mkdocs.page("index.md")
    mkdocs.build_strictly()
    mkdocs.cli("init", "--yes")
    assert "urlhygiene: " in mkdocs.build_strictly()


def test_our_own_files_are_not_published_from_among_the_sources(mkdocs):
    mkdocs.configure({"history": "data/urls.lock"}, plugins=["same-dir"], docs_dir=".")
    mkdocs.write("index.md", "# Home")
    mkdocs.write("data/table.csv", "a,b")
    mkdocs.build_strictly()
    assert (mkdocs.root / "nginx-redirects/maps.conf").exists()
    mkdocs.build_strictly()
    assert not (mkdocs.output / "nginx-redirects").exists()
    assert [each.name for each in (mkdocs.output / "data").iterdir()] == ["table.csv"]


def notebook(site, name, link):
    cell = {
        "cell_type": "markdown",
        "id": "a",
        "metadata": {},
        "source": f"# Sales\n\n{prose('a')}",
    }
    data = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    site.write(f"docs/{name}.ipynb", json.dumps(data))
    site.page("index.md", body=link)


def test_a_notebook_that_was_built_as_a_page_is_no_lost_download(mkdocs):
    mkdocs.configure(plugins=[{"mkdocs-jupyter": {"cache": False}}])
    notebook(mkdocs, "sales", "[It](sales.ipynb)")
    mkdocs.publish()
    mkdocs.source("sales.ipynb").unlink()
    mkdocs.page("index.md")
    mkdocs.commit()
    mkdocs.cli("retire", "/sales/")
    assert "no findings" in mkdocs.build_strictly()


def test_a_notebooks_download_moves_with_it(mkdocs):
    mkdocs.configure(plugins=[{"mkdocs-jupyter": {"cache": False, "include_source": True}}])
    notebook(mkdocs, "old", '<a href="old/old.ipynb">It</a>')
    mkdocs.publish()
    mkdocs.rename("old.ipynb", "sales.ipynb")
    mkdocs.build()
    mkdocs.assert_answers({"/old/": "/sales/", "/old/old.ipynb": "/sales/sales.ipynb"})


def test_a_new_notebook_counts_as_committed(mkdocs):
    mkdocs.configure(plugins=[{"mkdocs-jupyter": {"cache": False}}])
    mkdocs.page("index.md")
    mkdocs.publish()
    notebook(mkdocs, "old", "Text")
    mkdocs.publish()
    mkdocs.rename("old.ipynb", "sales.ipynb")
    assert "No commit had" not in mkdocs.publish()
    mkdocs.rename("sales.ipynb", "secret.ipynb")
    mkdocs.build()
    mkdocs.rename("secret.ipynb", "sales.ipynb")
    assert "No commit had /secret/" in mkdocs.publish()
    mkdocs.build(env=CI)
    mkdocs.assert_answers({"/old/": "/sales/", "/secret/": 404})


@pytest.fixture
def unnumbered(mkdocs):
    """A site whose hook takes the numbers out of the URLs in one folder."""
    hook = """
        import os, re

        def on_files(files, config):
            for file in files.documentation_pages():
                file.dest_uri = re.sub(r"^guide/\\d+-", "guide/", file.dest_uri)
                file.abs_dest_path = os.path.join(config.site_dir, file.dest_uri)
                vars(file).pop("url", None)
        """
    mkdocs.write("hook.py", hook)
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.page("guide/1-a.md", body=prose("a"))
    mkdocs.page("notes/a.md", body=prose("n"))
    mkdocs.publish()
    return mkdocs


def test_git_invents_no_url_and_drops_none_where_a_hook_moves_pages(unnumbered):
    for old, new in "ab", "bc":
        unnumbered.rename(f"guide/1-{old}.md", f"guide/1-{new}.md")
        assert "No commit had" not in unnumbered.publish()
    assert "2 redirects" in unnumbered.build(env=CI)
    unnumbered.assert_answers({"/guide/a/": "/guide/c/", "/guide/b/": "/guide/c/"})


def test_a_name_that_no_commit_had_stays_private_where_a_hook_moves_pages(unnumbered):
    unnumbered.rename("guide/1-a.md", "guide/1-secret.md")
    unnumbered.build()
    unnumbered.rename("guide/1-secret.md", "guide/1-b.md")
    unnumbered.publish()
    assert "1 redirect," in unnumbered.build(env=CI)


def test_a_plain_page_is_caught_up_with_beside_one_that_a_hook_moves(unnumbered):
    unnumbered.page("guide/old.md", body=prose("o"))
    unnumbered.commit()
    unnumbered.rename("guide/old.md", "guide/new.md")
    unnumbered.commit()
    unnumbered.build(env=CI)
    unnumbered.assert_answers({"/guide/old/": "/guide/new/"})


def test_no_url_is_dropped_where_a_hook_moves_pages_after_us(unnumbered):
    hook = unnumbered.read("hook.py").replace(
        "on_files(files, config)", "on_nav(nav, config, files)"
    )
    unnumbered.write("hook.py", hook)
    for old, new in "ab", "bc":
        unnumbered.rename(f"guide/1-{old}.md", f"guide/1-{new}.md")
        assert "No commit had" not in unnumbered.publish()
    unnumbered.build(env=CI)
    unnumbered.assert_answers({"/guide/a/": "/guide/c/", "/guide/b/": "/guide/c/"})
    unnumbered.rename("guide/1-c.md", "guide/1-d.md")
    unnumbered.commit()
    assert "stopped this deploy" in unnumbered.build(env=CI, code=1)


@pytest.mark.parametrize("start", ["guide/1-", "notes/"])
def test_a_deploy_relies_on_git_only_for_pages_that_no_hook_moves(unnumbered, start):
    for old, new in "ab", "bc":
        unnumbered.rename(f"{start}{old}.md", f"{start}{new}.md")
        unnumbered.commit()
    if start == "notes/":
        unnumbered.build(env=CI)
        unnumbered.assert_answers({"/notes/b/": "/notes/c/"})
    else:
        assert "a hook or a plugin moves pages" in unnumbered.build(env=CI, code=1)


@pytest.mark.parametrize("is_dropped", [False, True])
@pytest.mark.parametrize(
    "plugin",
    [
        {"exclude": {"glob": ["drafts/*"]}},
        {"file-filter": {"exclude_glob": ["drafts/*"]}},
        {"file-filter": {"mkdocsignore": True}},
        {"file-filter": {"config": "filter.yml"}},
    ],
)
def test_a_draft_that_a_plugin_filtered_out_was_never_published(mkdocs, plugin, is_dropped):
    mkdocs.write(".mkdocsignore", "docs/drafts/**")
    mkdocs.write("filter.yml", "exclude_glob: [drafts/*]")
    mkdocs.configure(plugins=[plugin])
    mkdocs.page("index.md")
    mkdocs.publish()
    mkdocs.page("drafts/a.md", "Buying Initech", prose("a"))
    mkdocs.commit()
    mkdocs.source("drafts/a.md").unlink()
    mkdocs.page("a.md", "Spring News", prose("a"))
    mkdocs.configure(plugins=[] if is_dropped else [plugin])
    mkdocs.commit()
    assert "0 redirects" in mkdocs.build(env=CI)
    assert "initech" not in mkdocs.lock


def test_an_old_filter_that_cannot_run_gives_way_to_todays(mkdocs):
    mkdocs.configure(plugins=["exclude"])
    mkdocs.page("index.md")
    mkdocs.publish()
    mkdocs.configure(plugins=[{"exclude": {"regex": ["("]}}])
    mkdocs.page("a.md", body=prose("a"))
    mkdocs.commit()
    mkdocs.configure(plugins=["exclude"])
    mkdocs.rename("a.md", "b.md")
    mkdocs.commit()
    mkdocs.build(env=CI)
    mkdocs.assert_answers({"/a/": "/b/"})


def test_init_takes_no_page_from_an_output_folder_among_the_sources(mkdocs):
    mkdocs.configure(enabled=False, plugins=["same-dir"], docs_dir=".")
    mkdocs.write("index.md", "# Home")
    mkdocs.build_strictly()
    mkdocs.cli("init", "--yes")
    assert "/site/" not in mkdocs.lock
    mkdocs.build_strictly()


def test_a_name_for_wiki_links_is_no_old_url(mkdocs):
    mkdocs.configure(plugins=["alias"])
    mkdocs.page("guide.md")
    mkdocs.page("a.md", alias="guide", aliases=["/older/"])
    assert "1 redirect, no findings" in mkdocs.build_strictly()


def test_a_link_that_is_repaired_fails_nothing_on_the_print_page(mkdocs):
    mkdocs.configure(plugins=["print-site"], theme=MATERIAL)
    mkdocs.page("index.md", body="[It](b.md#part)")
    for heading in "Part", "Part two":
        mkdocs.page("b.md", body=f"# B\n\n## {heading}\n\n{prose('b')}")
        mkdocs.build_strictly()
    assert "/b/#part" in mkdocs.lock


def test_a_working_title_stays_private_in_the_other_languages_too(mkdocs):
    languages = [{"locale": "en", "name": "en", "default": True}, {"locale": "de", "name": "de"}]
    mkdocs.configure(plugins=[{"i18n": {"languages": languages}}], theme=MATERIAL)
    mkdocs.page("index.md")
    mkdocs.publish()
    for title in "Secret Merger", "Open News":
        mkdocs.page("a.md", title, prose("a"))
        mkdocs.build()
    mkdocs.commit()
    mkdocs.build(env=CI)
    assert "/de/open-news/" in (record := (mkdocs.output / "urlhygiene.json").read_text())
    assert "merger" not in record
