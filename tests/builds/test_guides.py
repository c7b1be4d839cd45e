"""Each part of each guide, typed into a shell on a site in the state that it describes."""

import re

import pytest
from support.built_sites import beside_other_generators
from support.sites import prose, run
from support.tools import REPOSITORY

PAGES = {
    **{name: f"# {name.title()}\n\n{prose(name)}" for name in ("install", "faq", "tips", "beta")},
    "usage": f"# Usage\n\n{prose('usage')}\n\n## Options\n\n{prose('options')}",
    "setup": f"# Setup\n\n## Linux\n\n{prose('linux')}\n\n## Windows\n\n{prose('windows')}",
}
ASKED_FOR = ["/instal/", "/instal/", "/docs/faq.html", "/pricing/", "/wp-login.php", "/install/"]
LOG = "".join(
    f'192.0.2.1 - - [01/Jan/2025:00:00:00 +0000] "GET {url} HTTP/1.1" 404 9\n' for url in ASKED_FOR
)
# What the reader has done before each part: a page's new text, or None if it was deleted.
EDITS = {
    "Move a section to another page": {
        "usage": f"# Usage\n\n{prose('usage')}",
        "options": f"# Options\n\n{prose('options')}",
    },
    "Split a page": {
        "setup": None,
        **{name: f"# {name.title()}\n\n{prose(name)}" for name in ("linux", "windows")},
    },
    "Merge two pages": {"tips": None, "faq": f"{PAGES['faq']}\n\n#{PAGES['tips']}"},
    "A page is gone": {"beta": None},
    "Many pages are gone": dict.fromkeys(("beta", "faq", "tips", "usage")),
    "A link is broken": {"index": "# Home\n\n[Install it](/instal/)"},
    "A deploy cannot know what is published": {"news": "# News"},
}


def parts():
    for file in sorted(REPOSITORY.glob("docs/guides/*.md")):
        for part in re.split(r"^#+ ", file.read_text(), flags=re.MULTILINE):
            typed = "".join(re.findall(r"```console\n(.*?)```", part, re.DOTALL))
            heading = part.partition("\n")[0]
            if typed:
                yield pytest.param(heading, re.split(r"^\$ ", typed, flags=re.M)[1:], id=heading)


def edit(site, pages):
    for name, body in pages.items():
        site.page(f"{name}.md", body=body) if body else site.source(f"{name}.md").unlink()


@pytest.mark.parametrize(("heading", "steps"), list(parts()))
def test_a_part_of_a_guide(mkdocs, heading, steps):
    mkdocs.configure(enabled=heading != "Adopt a site")
    edit(mkdocs, PAGES)
    mkdocs.publish()
    edit(mkdocs, EDITS.get(heading, {}))
    mkdocs.write("access.log", LOG)
    for step in steps:
        command, *shown = step.strip().splitlines()
        if command.startswith("zensical"):
            command = command.replace("zensical", str(beside_other_generators("zensical")))
        code = 1 if any(": error [" in line for line in shown) else 0
        result = run("sh", "-c", command, cwd=mkdocs.root, code=code)
        assert [line for line in shown if line not in result] == [], result
