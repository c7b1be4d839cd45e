"""A finding is true, names the real source, and offers a fix that works for that page."""

import json
import re
import shlex

import pytest
from support.deploys import run_printed
from support.sites import URL, MkDocs, prose


def of_rule(site, rule):
    return [finding for finding in site.findings() if finding["rule"] == rule]


def test_url_keywords_speaks_only_where_a_slug_would_help(mkdocs):
    mkdocs.page("bubble-sort.md", body="# 冒泡排序")
    mkdocs.page("quick-start.md", body="# Python 入门")
    mkdocs.page("settings.md", body="# Настройки программы")
    mkdocs.page("security/index.md", body="# Keeping Safe")
    mkdocs.page("integrity.md", body="# Overview")
    mkdocs.page("chosen.md", "Green Dress", slug="frock")
    mkdocs.page("misc.md", body="# Green Dress")
    assert [finding["url"] for finding in of_rule(mkdocs, "url-keywords")] == ["/misc/"]


def test_a_button_that_names_its_page_is_no_needless_parameter(mkdocs):
    button = '<a href="/edit/?ref=/{{ page.file.src_uri }}&a=1&b=2&c=3">Edit</a>'
    mkdocs.write("theme/main.html", button + "{{ page.content }}")
    mkdocs.configure(theme={"name": None, "custom_dir": "theme"})
    for name in ("edit", *"abcdefg"):
        mkdocs.page(f"{name}.md", f"Page {name}")
    assert of_rule(mkdocs, "link-parameters") == []
    mkdocs.page("a.md", body='<a href="/b/?a=1&b=2&c=3&d=4">')
    assert len(of_rule(mkdocs, "link-parameters")) == 1


def test_a_broken_link_comes_with_what_was_meant(pelican):
    pattern = "{date:%Y/%m/%d}/{slug}/"
    pelican.configure(ARTICLE_URL=pattern, ARTICLE_SAVE_AS=f"{pattern}index.html")
    meant = {
        "bgp.example": "add https:// as in https://bgp.example",
        "www.e.example/page.html": "add https:// as in https://www.e.example/page.html",
        "me@e.example": "mailto:me@e.example",
        "/2024/03/04/wren-song/": "Did you mean /2024/03/05/wren-song/?",
        "/2024/03/04/the-wren-song/": "Did you mean /2024/03/05/wren-song/?",
        "/2024/03/05/wren-snog/": "Did you mean /2024/03/05/wren-song/?",
        "notes.pdf": "Correct it, or add what it points to.",
    }
    pelican.page("a.md", "The Wren Song")
    pelican.page("b.md", "Links", "\n\n".join(f'<a href="{href}">x</a>' for href in meant))
    found = sorted(of_rule(pelican, "link-broken"), key=lambda finding: finding["line"])
    assert {finding["source"] for finding in found} == {"content/b.md"}
    for finding, words in zip(found, meant.values(), strict=True):
        assert finding["message"].endswith(words)


@pytest.mark.parametrize("link", ["[x]({filename}/none.md)", "![x](shot.png)", "[x](../b-post/)"])
def test_a_link_that_listings_repeat_is_blamed_on_its_post(pelican, link):
    pelican.page("a.md", "A Post", f"Text.\n\n{link}", tags="one, two, six")
    pelican.page("b.md", "B Post")
    if "b-post" in link:  # right on the post's own page, and broken on its listings
        pelican.configure(TAG_SAVE_AS="x/tag/{slug}.html", TAG_URL="x/tag/{slug}.html")
    found = of_rule(pelican, "link-broken")
    assert [(finding["source"], finding["line"]) for finding in found] == [("content/a.md", 9)]


def test_a_link_that_lacks_the_sub_path_is_a_hint_and_fails_nothing(mkdocs):
    mkdocs.configure({"rules": {"link-broken": "error"}}, url=f"{URL}/bench/")
    mkdocs.page("fr/index.md", body='<a href="/fr/">a</a> <a href="/">b</a> <a href="/shop/">c</a>')
    result = mkdocs.build_strictly()
    assert "docs/fr/index.md:1: info [link-broken] the link /fr/ leaves this site" in result
    assert "Did you mean /bench/fr/?" in result
    assert "1 hint" in result


@pytest.mark.parametrize(
    ("name", "fields", "settings", "fix"),
    [
        ("a.md", {"slug": "x.html"}, {}, "Change its slug to x."),
        ("a.md", {"slug": "My_Page"}, {}, "Change its slug to my-page."),
        ("My_Guide/a.md", {"slug": "fine"}, {}, "Rename its folder, or set slugs.tidy_paths."),
        ("My_Page.md", {}, {}, "Rename its file, or give it a slug, or set slugs.tidy_paths."),
        ("My_Page.md", {}, {"slugs": False}, "Rename its file. "),
    ],
)
def test_url_structure_names_the_part_to_change(mkdocs, name, fields, settings, fix):
    mkdocs.configure(settings)
    mkdocs.page(name, **fields)
    assert fix in mkdocs.build(code=1)


def test_a_page_with_invalid_yaml_is_not_said_to_have_a_slug(mkdocs):
    mkdocs.page("a.md", "Some Title")
    mkdocs.write("docs/b.md", "---\ntitle: Tips: Part 2\n---\n")
    assert "having a slug" not in mkdocs.build()
    assert "its front matter cannot be read" in mkdocs.cli("pin", "docs/b.md", code=1)


def test_subsites_repeat_no_finding(pelican):
    subsites = {language: {} for language in ("de", "fr", "it")}
    pelican.configure(plugins=["i18n_subsites"], I18N_SUBSITES=subsites)
    pelican.page("a.md", "Some Post", "[x](#none)", tags="F, F#", slug="Odd_Slug")
    rules = [finding["rule"] for finding in pelican.findings()]
    assert [rules.count(rule) for rule in ("front-matter", "url-structure")] == [1, 1]


def test_relative_aliases_are_named_and_note_names_are_not(mkdocs):
    stray = ["./install", "../first-steps/", "old-setup.html"]
    mkdocs.page("guide/setup.md", aliases=[*stray, "My Note", "TCP/IP", "setup"])
    result = mkdocs.build_strictly()
    assert sorted(re.findall(r"the alias (\S+) does nothing", result.text)) == sorted(stray)
    assert "such as /guide/install." in result


@pytest.mark.parametrize("arguments", [(), ("website/site",)])
def test_a_code_host_gets_paths_from_the_top_of_the_repository(folder, arguments):
    site = MkDocs(folder.root / "website")
    site.page("a.md", body='<a href="/none/">')
    site.build(code=1)
    folder.commit()
    path = "website/site/a/index.html" if arguments else "website/docs/a.md"

    def check(form):
        return folder.cli("check", *arguments, "-f", "website/mkdocs.yml", "--format", form, code=1)

    assert f"::error file={path},line=" in check("github")
    (run,) = json.loads(check("sarif").stdout)["runs"]
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == path
    rules = run["tool"]["driver"]["rules"]
    assert all(rule["fullDescription"]["text"] and rule["help"]["text"] for rule in rules)


def test_printed_commands_can_be_pasted(mkdocs):
    mkdocs.configure({"rules": {"url-structure": "off"}})
    mkdocs.page("Q&A (old).md")
    mkdocs.page("it's.md")
    mkdocs.build()
    mkdocs.write("urls.lock", mkdocs.lock + "/a;b/\tdocs/it's.md\n/a;b/\tdocs/Q&A%20(old).md\n")
    before = mkdocs.lock
    printed = re.search(r"urlhygiene (move .*)", mkdocs.build().text)[1]
    assert printed == "move '/a;b/' 'docs/Q&A (old).md'"
    mkdocs.write("urls.lock", before)
    mkdocs.cli(*shlex.split(printed))
    mkdocs.build()
    assert "/a;b/\tdocs/Q&A%20(old).md\talias" in mkdocs.lock


@pytest.mark.parametrize("verb", ["check", "baseline", "lock", "plan"])
def test_a_command_passes_its_config_on_to_those_that_it_prints(mkdocs, verb):
    mkdocs.page("a.md", "Alpha")
    mkdocs.build()
    (mkdocs.root / "mkdocs.yml").rename(mkdocs.root / "other.yml")
    mkdocs.source("a.md").unlink()
    run_printed(mkdocs, mkdocs.cli(verb, "-f", "other.yml", code=1), "retire")
    mkdocs.cli(verb, "-f", "other.yml")


@pytest.mark.parametrize("folder_name", [(), ("site",)])
def test_see_all_lists_what_was_cut_short(mkdocs, folder_name):
    mkdocs.build()
    mkdocs.write("app.py", "".join(f"# {URL}/x{n}/\n" for n in range(60)))
    cut_short = mkdocs.cli("check", *folder_name, "--links-from", "*.py", code=1)
    printed = shlex.split(re.search("See all: urlhygiene (.*)", cut_short.text)[1])
    assert mkdocs.cli(*printed, code=1).text.count("[link-broken]") == 60


def test_an_escape_in_a_file_name_never_reaches_the_terminal(site):
    site.page("a.md", "Some Title")
    site.build()
    site.rename("a.md", "b\x1b[31m.md")
    result = site.build(code=None)
    assert ("b\\x1b[31m.md" in result, "\x1b[31m" in result) == (True, False)


def test_a_dead_link_in_the_navigation_is_not_blamed_on_a_page_that_names_the_same_file(mkdocs):
    mkdocs.configure(nav=["index.md", "missing/cli.md"])
    for name in "abc":
        mkdocs.page(f"guide/{name}.md", body="Text.")
    mkdocs.page("guide/other.md", body="See [it](../missing/cli.md#run).")
    mkdocs.page("guide/same.md", body='See <a href="../../missing/cli.md">it</a>.')
    found = [each for each in mkdocs.findings() if each["rule"] == "link-broken" and each["source"]]
    assert {(each["source"], each["message"].split()[2]) for each in found} == {
        ("docs/guide/other.md", "/guide/missing/cli.md"),
        ("docs/guide/same.md", "/missing/cli.md"),
    }


def test_a_broken_link_gets_no_advice_on_its_encoding(mkdocs):
    mkdocs.page("a.md", body='<a href="https:…">cut off</a> <a href="Some Title">swapped</a>')
    assert [each["rule"] for each in mkdocs.findings()] == ["link-broken"] * 2


def test_many_drafts_are_not_called_gone(pelican):
    for status in ("published", "draft"):
        for name in "abcd":
            pelican.page(f"{name}.md", f"Post {name}", prose(name), status=status)
        result = pelican.build(code=int(status == "draft"))
    assert result.text.count("by error: publish the page again") == 4
