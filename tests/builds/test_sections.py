"""Deep links: renamed, moved and lost sections, in both generators."""

import re
import shlex

import pytest
from support.deploys import static_host
from support.sections import TOC, forwards, kept_ids, text
from support.sites import prose

LOCKED = {"URLHYGIENE_LOCKED": "1"}


@pytest.fixture
def guide(site):
    site.configure(**TOC[site.generator])
    site.page("a.md", "Guide", text(Intro="i", Setup="s", Usage="u"))
    site.page("b.md", "Other", text(More="m"))
    site.publish()
    return site


def test_a_new_heading_and_a_new_image_change_nothing(guide):
    before = guide.lock
    guide.write(f"{guide.content}/images/x.png", b"png")
    guide.page("a.md", "Guide", text(Intro="i", Extra="x", Setup="s", Usage="u"))
    assert "no findings" in guide.build()
    assert guide.lock == before
    assert "urlhygiene.js" not in guide.html("/guide/")
    assert not (guide.output / "urlhygiene.js").exists()


def test_old_ids_survive_later_renames_and_moves_with_no_chain(guide):
    guide.page("a.md", "Guide", text(Intro="i", Install="s", Usage="u"))
    assert "/guide/#setup -> /guide/#install" in guide.publish()
    guide.page("a.md", "Guide", text(Intro="i", Installation="s", Usage="u"))
    guide.publish()
    assert kept_ids(guide, "/guide/") == {"setup": "installation", "install": "installation"}
    assert "script" not in guide.html("/guide/").split("Installation")[-1].split("usage")[0]

    guide.page("a.md", "Handbook", text(Intro="i", Usage="u"))
    guide.page("b.md", "Other", text(More="m", Start="s"))
    guide.publish()
    guide.page("b.md", "Second", text(More="m", Begin="s"))
    guide.publish()
    guide.clone(guide.root.with_name("shallow"), "--depth", "1")
    assert "no findings" in guide.build_strictly(env=LOCKED)
    assert forwards(guide, "/handbook/") == dict.fromkeys(
        ["setup", "install", "installation"], "/second/#begin"
    )
    assert re.search(r"/guide/#setup +leads to /second/#begin", guide.cli("history", "a.md").text)


@pytest.mark.parametrize("is_locked_first", [False, True])
def test_an_old_id_follows_its_section_when_a_namesake_is_added_above(guide, is_locked_first):
    guide.page("a.md", "Guide", text(Intro="i", Install="s", Usage="u"))
    guide.publish()
    guide.page("a.md", "Guide", text(Install="new") + text(Intro="i", Install="s", Usage="u"))
    if is_locked_first:
        guide.cli("lock")
    for _ in range(2):
        guide.publish()
        assert kept_ids(guide, "/guide/") == {"setup": "install_1"}


@pytest.mark.parametrize(
    ("old", "new", "body", "is_kept"),
    [
        ("On Windows", "Any Docker image", "Yes.", False),
        ("Sponsors", "Architecture", "<hr>", False),
        ("Windows", "On Windows", "Yes.", True),
        ("Install", "Getting it", "Run `pip install widget`.", True),
    ],
)
def test_a_word_or_two_do_not_make_a_section_the_same(guide, old, new, body, is_kept):
    for heading in (old, new):
        guide.page("b.md", "Other", f"{text(More='m')}## {heading}\n\n{body}")
        result = guide.publish()
    assert bool(kept_ids(guide, "/other/")) == is_kept
    assert ("anchor-lost" in result) != is_kept


def test_two_renames_with_a_build_but_no_commit_between(guide):
    for heading in ("Install", "Installation"):
        guide.page("a.md", "Guide", text(Intro="i", **{heading: "s"}, Usage="u"))
        assert "no findings" in guide.build()
    assert kept_ids(guide, "/guide/") == {"setup": "installation", "install": "installation"}


def test_flat_urls_under_a_sub_path_in_minified_pages(mkdocs):
    plugins = [{"minify": {"minify_html": True}}]
    mkdocs.configure(url="https://site.example/docs/", use_directory_urls=False, plugins=plugins)
    mkdocs.page("x/a.md", body=text(Setup="s", Usage="u"))
    mkdocs.publish()
    mkdocs.page("x/a.md", body=text(Install="s"))
    mkdocs.page("b.md", body=text(Usage="u"))
    assert "no findings" in mkdocs.build()
    assert kept_ids(mkdocs, "/x/a.html") == {"setup": "install"}
    assert forwards(mkdocs, "/x/a.html") == {"usage": "/b.html#usage"}
    assert mkdocs.findings("site") == []


def test_translations_and_their_untranslated_copies(mkdocs):
    languages = [
        {"locale": "en", "name": "English", "default": True},
        {"locale": "fr", "name": "French"},
    ]
    mkdocs.configure(plugins=[{"i18n": {"languages": languages}}])
    for english, french in [("Setup", "Avant"), ("Install", "Apres")]:
        mkdocs.page("a.md", body=text(**{english: "s"}))
        mkdocs.page("b.md", body=text(Same="b"))
        mkdocs.page("b.fr.md", body=text(**{french: "f"}))
        assert "anchor-lost" not in mkdocs.publish()
    assert kept_ids(mkdocs, "/a/") == kept_ids(mkdocs, "/fr/a/") == {"setup": "install"}
    assert (kept_ids(mkdocs, "/b/"), kept_ids(mkdocs, "/fr/b/")) == ({}, {"avant": "apres"})


def test_a_split_page_whose_old_url_is_moved(guide):
    guide.source("a.md").unlink()
    guide.page("x.md", "Part One", text(Intro="i", Setup="s"))
    guide.page("y.md", "Part Two", text(Using="u", Fresh="f"))
    if guide.build(code=None).code:
        guide.cli("move", "/guide/", "x.md")
        guide.build()
    guide.commit()
    assert "no findings" in guide.build()
    guide.assert_answers({"/guide/": "/part-one/"})
    assert forwards(guide, "/part-one/") == {"usage": "/part-two/#using"}


def test_no_forward_is_reported_from_a_page_that_is_retired(guide):
    guide.source("a.md").unlink()
    guide.page("b.md", "Other", text(More="m", Setup="s"))
    guide.cli("retire", "/guide/")
    guide.git("commit", "-qam", "Retire the guide")
    assert "section moved" not in guide.build()


def test_a_live_id_wins_and_a_revert_is_followed(guide):
    guide.page("a.md", "Guide", text(Intro="i", Install="s", Usage="u"))
    guide.publish()
    guide.git("revert", "--no-edit", "HEAD")
    guide.publish()
    assert kept_ids(guide, "/guide/") == {"install": "setup"}
    guide.page("a.md", "Guide", text(Intro="i", Setup="s", Install="new", Usage="u"))
    guide.build()
    assert kept_ids(guide, "/guide/") == {}


def test_an_id_that_is_used_again_is_not_known_by_its_earlier_text(guide):
    for ours, theirs in [
        ({"Example": "s"}, {}),
        ({}, {"Example": "s"}),
        ({"Example": "s"}, {}),
        ({"Example": "s"}, {"Example": "unrelated"}),
        ({}, {"Example": "unrelated"}),
    ]:
        guide.page("a.md", "Guide", text(Intro="i", **ours, Usage="u"))
        guide.page("b.md", "Other", text(More="m", **theirs))
        result = guide.publish()
    assert "[anchor-lost] /guide/#example" in result
    assert forwards(guide, "/guide/") == {}


def test_a_locked_build_serves_what_commits_with_no_build_did(guide):
    for heading in ("Install", "Installation"):
        guide.page("a.md", "Guide", text(Intro="i", **{heading: "s"}, Usage="u"))
        guide.commit()
    guide.page("a.md", "Guide", text(Intro="i", Installation="s"))
    guide.commit()
    guide.page("b.md", "Other", text(More="m", Using="u"))
    guide.commit()
    before = guide.lock
    guide.build_strictly(env=LOCKED)
    guide.cli("lock", "--check")
    assert guide.lock == before
    assert kept_ids(guide, "/guide/") == {"setup": "installation", "install": "installation"}
    assert forwards(guide, "/guide/") == {"usage": "/other/#using"}


def test_a_heading_that_only_a_branch_had_is_not_recorded(guide):
    before = guide.lock
    guide.git("checkout", "-qb", "work")
    for headings in ({"Draft": "d", "Notes": "n"}, {"Final": "d"}):
        guide.page("b.md", "Other", text(More="m", **headings))
        assert "no findings" in guide.publish()
    assert guide.lock == before


def test_deleted_anchor_lines_come_back_from_git(guide):
    guide.page("a.md", "Guide", text(Intro="i", Install="s", Usage="u"))
    guide.publish()
    for name in "xyz":
        guide.page(f"{name}.md", f"Page {name}{name}", prose(name))
        guide.publish()
    guide.write("urls.lock", re.sub(r".*#setup.*\n", "", guide.lock))
    guide.commit()
    guide.build()
    assert kept_ids(guide, "/guide/") == {"setup": "install"}
    guide.cli("forget", "/guide/#setup")
    guide.build()
    assert kept_ids(guide, "/guide/") == {}


def test_links_to_an_old_anchor_are_repaired(guide):
    links = '<a class="x" href="../guide/#setup">1</a> <a class="x" href="/guide/?a=1#usage">2</a>'
    guide.page("c.md", "Linking", links)
    guide.page("a.md", "Guide", text(Intro="i", Install="s") + '<a class="x" href="#setup">3</a>')
    guide.page("b.md", "Other", text(More="m", Usage="u"))
    result = guide.build_strictly()
    assert guide.select("/linking/", "//a[@class='x']/@href") == [
        "../guide/#install",
        "/other/?a=1#usage",
    ]
    assert guide.select("/guide/", "//a[@class='x']/@href") == ["#install"]
    assert "[link-redirected] the link to /guide/#setup uses an old anchor" in result
    assert "link-anchor" not in result


def test_a_link_to_an_old_anchor_is_blamed_on_each_source_that_has_it(mkdocs):
    for heading in ("Setup", "Install"):
        mkdocs.page("guide.md", body=text(**{heading: "s"}))
        for name in ("a", "b"):
            mkdocs.page(f"{name}.md", body=f"{prose(name)}\n\n[It](guide.md#setup)")
        result = mkdocs.build()
    assert all(re.search(rf"docs/{name}.md:\d+: info \[link-red", result.text) for name in "ab")


def test_an_old_id_stays_in_its_heading_when_that_gets_a_new_one(pelican):
    sections = f"Intro\n-----\n\n{prose('i')}\n\nWhat's next\n-----------\n\n{prose('n')}\n"
    pelican.write("content/a.rst", f"Post\n####\n\n:date: 2024-01-01\n\nText.\n\n{sections}")
    pelican.publish()
    pelican.source("a.rst").unlink()
    pelican.page("a.md", "Post", text(**{"Intro": "i", "What's next": "n"}), date="2024-01-01")
    for settings in ({}, TOC["pelican"]):
        pelican.configure(**settings)
        pelican.publish()
        assert pelican.select("/post/", "//h2[span/@id='what-s-next']/text()") == ["What's next"]


def test_a_lost_anchor_is_reported_until_it_is_committed(guide):
    guide.page("a.md", "Guide", text(Intro="i", Unrelated="z", Usage="u"))
    for _ in range(2):
        result = guide.build_strictly()
        assert "info [anchor-lost] /guide/#setup was published" in result
        assert "may have become /guide/#unrelated" in result
    assert kept_ids(guide, "/guide/") == {}
    guide.commit()
    assert "no findings" in guide.build()


@pytest.mark.parametrize(("verb", "kept"), [("move", {"setup": "unrelated"}), ("retire", {})])
def test_the_printed_commands_settle_it(guide, verb, kept):
    guide.page("a.md", "Guide", text(Intro="i", Unrelated="z", Usage="u"))
    guide.cli(*shlex.split(re.search(rf"urlhygiene ({verb} .*)", guide.build().text)[1]))
    assert "no findings" in guide.build()
    assert kept_ids(guide, "/guide/") == kept
    guide.assert_answers({"/guide/": 200})
    assert "still on its page" in guide.cli("retire", "/guide/#usage", code=2)
    assert "not in the history" in guide.cli("retire", "/giude/#x", code=2)


def test_a_users_word_outranks_the_text(guide):
    guide.page("a.md", "Guide", text(Intro="i", Install="s", Usage="u"))
    guide.cli("move", "a.md#setup", "b.md#more")
    guide.publish()
    guide.build()
    assert forwards(guide, "/guide/") == {"setup": "/other/#more"}


@pytest.mark.parametrize("way", ["setting", "import"])
def test_each_anchor_of_an_old_page_goes_to_its_own(guide, way):
    rules = {
        "/old/#install": "a.md#setup",
        "/old/#more": "b.md",
        "/guide/#faq": "https://faq.example/",
    }
    if way == "setting":
        guide.configure({"redirects": rules}, **TOC[guide.generator])
    else:
        guide.write("list.csv", "".join(f"{old},{new}\n" for old, new in rules.items()))
        assert "Imported 4 URLs" in guide.cli("import", "list.csv")
        assert "3 known already" in guide.cli("import", "list.csv")
    assert "no findings" in guide.build()
    guide.assert_answers({"/old/": "/guide/"})
    assert kept_ids(guide, "/guide/") == {"install": "setup"}
    assert forwards(guide, "/guide/") == {"more": "/other/", "faq": "https://faq.example/"}


def test_a_rule_to_a_missing_page_or_id_is_reported(mkdocs):
    mkdocs.configure({"redirects": {"/#a": "nowhere.md", "/#b": "index.md#typo"}})
    assert [each["rule"] for each in mkdocs.findings()] == ["redirect", "link-anchor"]


def test_the_setting_turns_it_off(guide):
    guide.configure({"anchors": False}, **TOC[guide.generator])
    before = guide.lock
    guide.page("a.md", "Guide", text(Install="s", Usage="u"))
    assert "no findings" in guide.build()
    assert (guide.lock, kept_ids(guide, "/guide/")) == (before, {})


def test_ids_are_those_of_the_sites_own_markdown(mkdocs):
    toc = {"toc": {"separator": "_", "permalink": True}}
    mkdocs.configure(markdown_extensions=[toc, "attr_list", "footnotes"])
    old = ["The `pip` [way][ref] & more[^1]", "Custom { #own-id }", "Twice", "Twice"]
    rest = "\n```\n## Code\n```\n\n[ref]: https://x.example/\n[^1]: Note.\n"
    for headings in (old, ["One", "Two", "Three", "Four"]):
        parts = (f"## {heading}\n\n{prose(f'w{n}x')}\n" for n, heading in enumerate(headings))
        mkdocs.page("a.md", body="\n".join(parts) + rest)
        assert "anchor-lost" not in mkdocs.publish()
    expected = {"the_pip_way_more": "one", "own-id": "two", "twice": "three", "twice_1": "four"}
    assert kept_ids(mkdocs, "/a/") == expected


def test_an_id_that_the_page_still_has_is_not_lost(mkdocs):
    mkdocs.page("a.md", body=text(Setup="s", Usage="u"))
    mkdocs.publish()
    mkdocs.page("a.md", body='<a id="setup"></a>\n\n' + text(Usage="u"))
    assert "no findings" in mkdocs.build()
    assert "#" not in mkdocs.lock.split("\n", 2)[2]


def test_plain_pelican_markdown_has_no_ids_to_lose_and_rest_has(pelican):
    for heading in ("Setup", "Install"):
        pelican.page("a.md", "Plain", text(**{heading: "s"}))
        sections = f"Intro\n-----\n\n{prose('i')}\n\n{heading}\n-------\n\n{prose('r')}\n"
        pelican.write("content/b.rst", f"Rest\n####\n\n:date: 2024-01-01\n\nText.\n\n{sections}")
        assert "no findings" in pelican.publish()
    assert "/plain/#" not in pelican.lock
    assert pelican.select("/rest/", "//*[@id='install']/h2/span/@id") == ["setup"]


def test_a_clone_of_depth_1_follows_sections_by_the_snapshot(site, tmp_path):
    with static_host(tmp_path / "www") as host:
        site.configure({"published": True}, url=host.url, **TOC[site.generator])
        site.page("a.md", "Guide", text(Intro="i", Setup="s", Usage="u", Old="o"))
        host.deploy(site)
        site.page("a.md", "Guide", text(Intro="i", Install="s").replace("s7 ", "edited "))
        site.page("b.md", "Other", text(Using="u"))
        assert "/guide/#old was published" in host.deploy(site)
        site.page("b.md", "Other", text(Running="u"))
        host.deploy(site)
    assert kept_ids(host.last, "/guide/") == {"setup": "install"}
    assert forwards(host.last, "/guide/") == {"usage": "/other/#running"}


def test_recover_finds_the_anchors_from_before_the_plugin(mkdocs):
    mkdocs.configure(enabled=False)
    mkdocs.page("a.md", body=text(Setup="s", Usage="u", Dropped="d"))
    mkdocs.commit()
    mkdocs.page("a.md", body=text(Install="s"))
    mkdocs.page("b.md", body=text(Using="u"))
    mkdocs.commit()
    mkdocs.rename("a.md", "a/index.md")
    mkdocs.commit()
    mkdocs.configure()
    assert "/a/#usage -> /b/#using" in mkdocs.cli("recover")
    assert "no findings" in mkdocs.build()
    assert kept_ids(mkdocs, "/a/") == {"setup": "install"}
    assert "Recovered 0 URLs" in mkdocs.cli("recover")


@pytest.mark.parametrize("old", ["/a/#keys", "/b/#mice"], ids=["moved", "renamed"])
def test_a_section_that_no_build_saw_on_a_deleted_page_is_found_when_that_is_back(
    mkdocs, tmp_path, old
):
    def in_a_clone_of_depth_1(name):
        mkdocs.commit()
        mkdocs.clone(tmp_path / name, "--depth=1")

    mkdocs.page("a.md", body=text(Intro="i", Keys="k"))
    mkdocs.page("b.md", body=text(More="m", Mice="c"))
    mkdocs.publish()
    last = text(More="m", Keys="k", Pointers="c") + "And a few words more."
    mkdocs.page("a.md", body=text(Intro="i"))
    mkdocs.page("b.md", body=last)
    in_a_clone_of_depth_1("first")
    mkdocs.source("b.md").unlink()
    mkdocs.cli("retire", "/b/")
    mkdocs.build()
    in_a_clone_of_depth_1("second")
    mkdocs.page("b.md", body=last)
    assert f"{old} -> /b/#" in mkdocs.build()


def test_a_heading_that_loses_its_id_in_another_markup_keeps_it(pelican):
    parts = f"{prose('a')}\n\n{{}}\n\n{prose('b')}\n"
    head = "Sizes\n#####\n\n:date: 2024-01-01\n\n"
    pelican.source("a.rst").write_text(head + parts.format("Café corner\n==========="))
    pelican.publish()
    pelican.source("a.rst").unlink()
    pelican.page("a.md", "Sizes", parts.format("## Café corner"), date="2024-01-01")
    pelican.build()
    assert '<h2><span id="cafe-corner" data-former></span>Café' in pelican.html("/sizes/")


def test_an_old_id_goes_into_its_heading_and_not_after_a_tag_of_that_name(mkdocs):
    mkdocs.configure(site_description="Docs")  # which gives <meta name="description">
    for heading in ("Summary", "Description"):
        mkdocs.page("index.md", body=text(**{heading: "s"}))
        mkdocs.publish()
    assert kept_ids(mkdocs, "/") == {"summary": "description"}


def test_a_version_in_a_heading_is_no_count(mkdocs):
    for version in ("20.04", "24.04"):
        body = f"# Ubuntu\n\n{prose('i')}\n\n## Ubuntu {version}\n\n{prose('u')} {version}"
        mkdocs.page("a.md", body=body)
        result = mkdocs.publish()
    assert "[anchor-lost] /a/#ubuntu-2004" in result


def test_an_id_that_is_too_long_for_the_lock_is_not_recorded(mkdocs):
    for rule in ("---", "\n---"):  # the first makes a heading of the paragraph
        mkdocs.page("a.md", body=f"# A\n\n{prose('p', 600)}\n{rule}\n\nMore.")
        mkdocs.publish()
    assert "no findings" in mkdocs.build()
