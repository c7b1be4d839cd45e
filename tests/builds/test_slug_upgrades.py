"""Better slug rules apply to new and retitled pages, and move no other."""

import pytest
from support.sites import prose

LOCKED = {"URLHYGIENE_LOCKED": "1"}
LONG = "Migrating Our Billing Platform to Kubernetes Clusters"
FOLDER = "engineering-handbook/infrastructure"

# A file's text, its slug in version 0.1, and its URL today.
CASES = {
    "filler": ("a", "---\ntitle: Vitamin A and D\n---\n", "vitamin-d", "/vitamin-a-d/"),
    "template": ("a", "---\ntitle: Using {{ my.name }}\n---\n", "using-my-name", "/a/"),
    "generic heading": ("integrity", "# Overview\n", "overview", "/integrity/"),
    "attributes": ("a", '# The Guide { title="Go" }\n', "guide-title-go", "/the-guide/"),
    "footnote": ("a", "# Install Guide[^1]\n\n[^1]: A\n", "install-guide-1", "/install-guide/"),
    "link": (
        "a",
        "# [Go Guide](https://e.example/a_(b))\n",
        "go-guide-https-e-example-a-b",
        "/go-guide/",
    ),
    "long": (
        f"{FOLDER}/a",
        f"# {LONG}\n",
        f"{FOLDER}/migrating-our-billing-platform-kubernetes-clusters",
        f"/{FOLDER}/migrating-our-billing-platform/",
    ),
}


def released_lock(site, *lines):
    header = "# urlhygiene history, format 1\n/\tdocs/index.md\tfirst\n"
    site.write("urls.lock", header + "".join(f"{line}\n" for line in lines))


@pytest.mark.parametrize("case", CASES)
def test_a_new_page_gets_the_better_slug_and_a_published_one_stays(mkdocs, case):
    name, text, first, today = CASES[case]
    mkdocs.configure({"slugs": {"headings": True}}, markdown_extensions=["footnotes"])
    mkdocs.write(f"docs/{name}.md", text)
    mkdocs.build_strictly()
    mkdocs.assert_answers({today: 200})

    (mkdocs.root / "urls.snapshot").unlink()
    released_lock(mkdocs, f"/{name}/\tdocs/{name}.md\tfirst", f"/{first}/\tdocs/{name}.md")
    assert " moved" not in mkdocs.build(env=LOCKED)
    mkdocs.assert_answers({f"/{name}/": f"/{first}/"})


def test_a_kept_page_can_be_renamed_and_retitled_like_any_other(mkdocs):
    mkdocs.page("a.md", "Sign in with Apple", prose("wren"))
    released_lock(mkdocs, "/sign-apple/\tdocs/a.md\tfirst")
    mkdocs.commit()
    mkdocs.publish()
    mkdocs.rename("a.md", "b.md")
    assert " moved" not in mkdocs.publish()
    mkdocs.page("b.md", "Sign in with a Key", prose("wren"))
    assert "Caught up" not in mkdocs.build_strictly()
    mkdocs.assert_answers({"/sign-apple/": "/sign-in-key/", "/sign-in-apple/": 404})


def test_a_page_that_the_old_rule_left_at_its_own_url_stays_there(mkdocs):
    mkdocs.page("a.md", "Plan A")
    mkdocs.page("b.md", "Vitamin A Facts")
    taken = [f"/{slug}/\t-\tto=docs/a.md" for slug in ("vitamin-facts", "vitamin-a-facts")]
    released_lock(mkdocs, "/plan-a/\tdocs/a.md\tfirst", "/b/\tdocs/b.md\tfirst", *taken)
    assert " moved" not in mkdocs.build(env=LOCKED)


def test_a_slug_is_cut_for_url_length_only_while_that_rule_is_on(mkdocs):
    mkdocs.configure({"rules": {"url-length": "off"}})
    mkdocs.page(f"{FOLDER}/a.md", LONG)
    assert "-kubernetes-clusters/" in mkdocs.build_strictly()
