"""The lock and the snapshot in a team's hands: merges, shallow clones, links and commands."""

import re
import shlex

import pytest
from support.sections import kept_ids
from support.sites import prose

WREN, GULL = prose("wren"), prose("gull")
LOCKED = {"URLHYGIENE_LOCKED": "1"}


def two_sections(one="One", two="Two"):
    return f"## {one}\n\n{WREN}\n\n## {two}\n\n{GULL}"


def test_branches_that_rename_different_headings_of_a_page_merge_under_plain_git(mkdocs):
    mkdocs.page("a.md", body=two_sections())
    mkdocs.publish()
    mkdocs.git("checkout", "-qb", "work")
    mkdocs.page("a.md", body=two_sections(one="First"))
    mkdocs.publish()
    mkdocs.git("checkout", "-q", "main")
    mkdocs.page("a.md", body=two_sections(two="Second"))
    mkdocs.publish()
    mkdocs.git("merge", "-q", "--no-edit", "work")
    mkdocs.build_strictly(env=LOCKED)
    assert kept_ids(mkdocs, "/a/") == {"one": "first", "two": "second"}


@pytest.mark.parametrize("env", [{}, LOCKED], ids=["unlocked", "locked"])
def test_a_clone_of_depth_1_follows_headings_and_files(mkdocs, tmp_path, env):
    mkdocs.page("a.md", body=f"{two_sections()}\n\n[A](a.pdf) [B](b.pdf)")
    mkdocs.write("docs/a.pdf", "one")
    mkdocs.write("docs/b.pdf", "two")
    mkdocs.publish()
    mkdocs.page("a.md", body=f"{two_sections(one='First')}\n\n[A](files/c.pdf)")
    mkdocs.rename("a.pdf", "files/c.pdf")
    mkdocs.source("b.pdf").unlink()
    mkdocs.commit()
    mkdocs.clone(tmp_path / "shallow", "--depth=1")
    assert "warning [url-lost] /b.pdf" in mkdocs.build(env=env)
    assert kept_ids(mkdocs, "/a/") == {"one": "first"}
    mkdocs.assert_answers({"/a.pdf": "/files/c.pdf"})


def test_a_clone_of_depth_1_follows_many_renames_at_once(mkdocs, tmp_path):
    for number in range(50):
        mkdocs.page(f"p{number}.md", body=prose(f"t{number}x"))
    mkdocs.publish()
    for number in range(28):
        mkdocs.rename(f"p{number}.md", f"q{number + 100}.md")
    mkdocs.commit()
    mkdocs.clone(tmp_path / "shallow", "--depth=1")
    mkdocs.build_strictly()
    mkdocs.assert_answers({f"/p{n}/": f"/q{n + 100}/" for n in range(28)})


@pytest.mark.parametrize("linked_from_the_start", [True, False])
def test_recover_reads_sources_behind_a_link(mkdocs, linked_from_the_start):
    def link():
        (mkdocs.root / "pkg").mkdir()
        (mkdocs.root / "docs").rename(mkdocs.root / "pkg/docs")
        (mkdocs.root / "docs").symlink_to("pkg/docs")
        mkdocs.commit()

    if linked_from_the_start:
        link()
    mkdocs.page("a.md", body=WREN)
    mkdocs.commit()
    mkdocs.rename("a.md", "b.md")
    mkdocs.commit()
    if not linked_from_the_start:
        link()
    mkdocs.rename("b.md", "c.md")
    mkdocs.commit()
    assert "Recovered 2 URLs" in mkdocs.cli("recover")
    mkdocs.build()
    mkdocs.assert_answers({"/a/": "/c/", "/b/": "/c/"})


def test_recover_tells_a_url_from_the_same_with_a_second_suffix(pelican):
    pelican.configure(
        {"rules": {"url-structure": "off"}},
        ARTICLE_URL="{slug}.html",
        ARTICLE_SAVE_AS="{slug}.html",
    )
    for slug in ("x", "x.html"):
        pelican.page("a.md", "Some Title", WREN, slug=slug)
        pelican.commit()
    assert "/x.html -> /x.html.html" in pelican.cli("recover")
    pelican.build()
    pelican.assert_answers({"/x.html": "/x.html.html"})


def test_pin_writes_the_slug_of_a_retitle_that_only_ci_deployed(site):
    site.page("a.md", "First Title", WREN)
    site.publish()
    site.page("a.md", "Second Title", WREN)
    site.commit()
    assert "slug: second-title" in site.cli("pin", f"{site.content}/a.md")


@pytest.mark.parametrize("name", ["null", "true", "no", "007", "1.10", "2024-01-31"])
def test_a_pinned_page_stays_where_yaml_would_misread_its_slug(mkdocs, name):
    mkdocs.page(f"{name}.md", body=WREN)
    mkdocs.build()
    mkdocs.cli("pin", "--all")
    text = mkdocs.source(f"{name}.md").read_text()
    mkdocs.source(f"{name}.md").write_text(text.replace("---\n", "---\ntitle: Some Title\n", 1))
    mkdocs.build()
    mkdocs.assert_answers({f"/{name}/": 200})


def test_a_locked_build_gives_advice_that_works_for_an_alias_from_a_hook(mkdocs):
    mkdocs.page("a.md", body=WREN)
    mkdocs.build()
    mkdocs.write(
        "hook.py",
        """
        def on_page_markdown(markdown, page, **_):
            if page.file.name == "a":
                page.meta["aliases"] = ["/old/"]
        """,
    )
    mkdocs.configure(hooks=["hook.py"])
    advice = re.search(r"urlhygiene (move --add .*)", mkdocs.build(code=1, env=LOCKED).text)
    mkdocs.cli(*shlex.split(advice[1]))
    mkdocs.build(env=LOCKED)
    mkdocs.assert_answers({"/old/": "/a/"})


def test_reverting_a_forget_brings_the_url_back(mkdocs):
    mkdocs.page("a.md", "Some Title", WREN)
    mkdocs.publish()
    mkdocs.cli("forget", "/a/")
    mkdocs.publish()
    mkdocs.git("revert", "--no-edit", "HEAD")
    for _ in range(2):
        mkdocs.publish()
        mkdocs.assert_answers({"/a/": "/some-title/"})


@pytest.mark.parametrize("typed", [r"docs/b.md\1", "docs/b.md"], ids=["with the old id", "alone"])
def test_a_target_can_be_changed_by_hand(mkdocs, typed):
    for name in "abc":
        mkdocs.page(f"{name}.md", body=prose(name))
    mkdocs.publish()
    mkdocs.source("c.md").unlink()
    mkdocs.cli("move", "/c/", "a.md")
    mkdocs.publish()
    mkdocs.write("urls.lock", re.sub(r"(?<=to=)docs/a.md(@\w+)", typed, mkdocs.lock))
    for _ in range(2):
        mkdocs.publish()
        mkdocs.assert_answers({"/c/": "/b/"})


def test_a_section_that_moves_to_a_hidden_post_gives_no_link_to_it(pelican):
    pelican.configure(MARKDOWN={"extension_configs": {"markdown.extensions.toc": {}}})
    pelican.page("a.md", "Open Post", two_sections())
    pelican.publish()
    pelican.page("a.md", "Open Post", f"## One\n\n{WREN}")
    pelican.page("b.md", "Secret Post", f"## Two\n\n{GULL}", status="hidden")
    assert "[anchor-lost] /open-post/#two" in pelican.build()
    assert "secret" not in pelican.html("/open-post/")


def test_an_old_version_that_pelican_cannot_read_is_passed_over(pelican):
    for fields in ({"slug": "first"}, {"date": "soon"}, {"slug": "last"}):
        pelican.page("a.md", "Some Title", WREN, **fields)
        pelican.commit()
    assert "/first/ -> /last/" in pelican.cli("recover")
