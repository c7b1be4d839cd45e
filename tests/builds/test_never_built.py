"""What the config of its time kept from being built was never public, though git has it."""

from datetime import date

import pytest
from support.deploys import CI
from support.sections import TOC, kept_ids, text
from support.sites import prose


def assert_ci_keeps(site, secret):
    site.commit()
    assert secret not in site.build(env=CI)
    assert not site.files_with(secret)


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("drafts/a.md", {"IGNORE_FILES": ["drafts"]}),
        ("_a.md", {"IGNORE_FILES": ["_*"]}),
        ("launch/a.md", {"EXTRA_PATH_METADATA": {"launch": {"status": "draft"}}}),
    ],
)
@pytest.mark.parametrize("is_still_set", [True, False])
def test_a_post_that_pelican_passed_over(pelican, name, config, is_still_set):
    pelican.configure(**config)
    pelican.page("old.md", "Old Post", prose("old"))
    pelican.publish()
    pelican.page(name, "Buying Initech", prose("news"))
    pelican.commit()
    pelican.source(name).unlink()
    pelican.page("news.md", "Company News", prose("news"))
    pelican.configure(**(config if is_still_set else {}))
    assert_ci_keeps(pelican, "initech")


def test_a_setting_that_was_changed_in_place_is_not_taken_for_its_first_value(pelican):
    config = pelican.read(pelican.config_name)
    ignoring = "\nIGNORE_FILES = {}\nIGNORE_FILES.append('drafts')\n"
    pelican.write(pelican.config_name, config + ignoring.format("['.#*']"))
    pelican.page("old.md", "Old Post", prose("old"))
    pelican.publish()
    pelican.page("drafts/a.md", "Buying Initech", prose("news"))
    pelican.commit()
    pelican.write(pelican.config_name, config + ignoring.format("['.#*', '*~']"))
    assert_ci_keeps(pelican, "initech")


def test_a_source_that_a_hook_leaves_out_is_no_loss(mkdocs):
    hook = "def on_files(files, config):\n    return type(files)(f for f in files if f.name != 'a')"
    mkdocs.write("hook.py", hook)
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.publish()
    mkdocs.page("a.md", "Buying Initech", prose("news"))
    mkdocs.commit()
    assert "initech" not in mkdocs.build(env=CI)
    assert not mkdocs.files_with("initech")


@pytest.mark.parametrize("field", ["draft", "noindex", "draft: ["])
def test_a_post_that_its_folder_held_back(mkdocs, field):
    def post(name, title):
        mkdocs.page(f"blog/posts/{name}", title, prose(name[-4]), date=date(2024, 3, 5))

    mkdocs.configure(plugins=["meta", "blog"], theme="material")
    mkdocs.page("blog/index.md", body="# Blog")
    post("a.md", "Old Post")
    mkdocs.publish()
    mkdocs.write("docs/blog/posts/launch/.meta.yml", f"{field}: true\n")
    post("launch/b.md", "Buying Initech")
    mkdocs.commit()
    mkdocs.source("blog/posts/launch/.meta.yml").unlink()
    post("launch/b.md", "Company News")
    if field != "noindex":
        assert_ci_keeps(mkdocs, "initech")
    else:  # it was at the blog's own URL, which is then owed a redirect
        mkdocs.publish()
        mkdocs.assert_answers(
            {"/blog/2024/03/05/buying-initech/": "/blog/2024/03/05/company-news/"}
        )


def test_a_language_that_was_not_built_yet(mkdocs):
    def configure(is_built):
        english = {"locale": "en", "name": "English", "default": True}
        german = {"locale": "de", "name": "Deutsch", "build": is_built}
        mkdocs.configure(plugins=[{"i18n": {"languages": [english, german]}}])

    configure(is_built=False)
    mkdocs.page("a.md", "Signing In", prose("english"))
    mkdocs.publish()
    mkdocs.page("a.de.md", "Initech Anmeldung", prose("german"))
    mkdocs.commit()
    mkdocs.page("a.de.md", "Sichere Anmeldung", prose("german"))
    configure(is_built=True)
    assert_ci_keeps(mkdocs, "initech")


@pytest.mark.parametrize("builds", [0, 1, 3], ids=lambda number: f"{number} builds of the draft")
def test_a_heading_that_a_live_post_had_only_while_it_was_a_draft(pelican, builds):
    pelican.configure(**TOC["pelican"], DELETE_OUTPUT_DIRECTORY=True)
    pelican.page("a.md", "News", text(Plans="plans", Staff="staff"))
    pelican.publish()
    pelican.page("a.md", "News", text(Initech="plans", Staff="staff"), status="draft")
    pelican.commit()
    if builds:
        pelican.cli("retire", "/news/")
    for number in range(builds):  # after three, git is read from a commit with the draft
        pelican.page(f"{number}.md", f"Post {number}", prose(f"post{number}x"))
        pelican.publish()
    pelican.page("a.md", "News", text(Future="plans", Staff="staff"))
    assert_ci_keeps(pelican, "initech")
    assert kept_ids(pelican, "/news/") == {"plans": "future"}
