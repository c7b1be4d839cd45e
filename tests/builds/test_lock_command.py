"""`urlhygiene lock`, and the pre-commit hook of the manual."""

import re

import pytest
from support.sites import prose, run
from support.tools import REPOSITORY

LOCKED = {"URLHYGIENE_LOCKED": "1"}
CHANGES = {
    "edit": lambda site: site.page("a.md", "Some Title", prose("a") + " More."),
    "broken link": lambda site: site.page("a.md", "Some Title", '<a href="/nowhere/">x</a>'),
    "retitle": lambda site: site.page("a.md", "Other Title", prose("a")),
    "rename": lambda site: site.rename("a.md", "z.md"),
    "new page": lambda site: site.page("c.md", "Third Page", tags=["new"]),
    "alias": lambda site: site.page("a.md", "Some Title", prose("a"), aliases=["/old/"]),
    "deletion": lambda site: site.source("a.md").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_lock_agrees_with_a_build(site, change):
    site.page("a.md", "Some Title", prose("a"))
    site.page("b.md", "Second Page", prose("b"))
    site.publish()
    CHANGES[change](site)
    before = site.lock
    checked = site.cli("lock", "--check", code=None)
    assert site.lock == before
    is_failed = site.build(code=None, env=LOCKED).code and change != "broken link"
    assert checked.code == bool(is_failed) == (change not in ("edit", "broken link"))
    site.cli("lock", code=int(change == "deletion"))
    locked = site.lock
    site.write("urls.lock", before)
    site.build(code=None)
    assert site.lock == locked


def test_it_updates_a_history_that_the_settings_lock(mkdocs):
    mkdocs.configure({"locked": True})
    mkdocs.page("a.md", "Some Title")
    assert "urlhygiene lock" in mkdocs.build(code=1)
    mkdocs.cli("lock")
    mkdocs.build()


def test_it_renders_no_post_and_no_template(pelican):
    pelican.write("theme/templates/article.html", "{{ 1 / 0 }}")
    pelican.write("loud.py", LOUD)
    pelican.configure(THEME="theme", MARKDOWN={"extensions": ["loud"]})
    pelican.page("a.md", "Some Post", "RENDERED")
    pelican.write("content/b.md", "Title: Plain Post\nDate: 2024-01-01\n\nRENDERED\n")
    pelican.page("c.md", "With File", "[it]({attach}c.pdf)")
    pelican.write("content/c.pdf", "x")
    assert "RENDERED" not in pelican.cli("lock")
    assert all(url in pelican.lock for url in ("/some-post/", "/plain-post/", "/with-file/c.pdf"))


LOUD = """
import sys
from markdown import Extension
from markdown.postprocessors import Postprocessor

class Loud(Postprocessor, Extension):
    def run(self, text):
        print(text, file=sys.stderr)
        return text

    def extendMarkdown(self, md):
        md.postprocessors.register(self, "loud", 0)

def makeExtension():
    return Loud()
"""


def test_the_manuals_hook_under_the_real_pre_commit(mkdocs, tmp_path):
    manual = (REPOSITORY / "docs/ci.md").read_text()
    hook = re.search(r"```yaml\n(# \.pre-commit-config.yaml\n.*?)```", manual, re.DOTALL)[1]
    env = {"PRE_COMMIT_HOME": str(tmp_path / "home")}
    mkdocs.write(".pre-commit-config.yaml", hook)
    mkdocs.page("a.md", "First Title")
    mkdocs.publish()
    run("pre-commit", "install", cwd=mkdocs.root, env=env)
    mkdocs.page("a.md", "Second Title")
    assert "Updated urls.lock" in mkdocs.git("commit", "-am", "Retitle", code=1, env=env)
    mkdocs.git("commit", "-am", "Retitle", env=env)
    assert "/second-title/" in mkdocs.git("show", "HEAD:urls.lock")
