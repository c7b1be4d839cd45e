"""An upgrade moves no page, breaks no URL and fails no build that passed.

`released/` holds two sites with their `urls.lock` and `urls.baseline` as commit 91fd3d0 wrote
them, and beside each what that commit served. Never regenerate these files.
"""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote

import pytest
from support.sites import URL

RELEASED = Path(__file__).parent / "released"
LOCKED = {"URLHYGIENE_LOCKED": "1"}


def observe(site, urls):
    """What visitors, crawlers and feed readers get."""
    with site.hosts() as hosts:
        answers = {url: {host.get(site.base + quote(url, "/?=")) for host in hosts} for url in urls}
    feeds = {
        file.relative_to(site.output).as_posix(): ids
        for file in site.output.rglob("*.xml")
        if (ids := sorted(re.findall(r"<(?:id|guid[^>]*)>(.*?)<", file.read_text())))
    }
    return {
        "answers": {
            url: " or ".join(sorted(f"{code} {unquote(to or '')}".strip() for code, to in found))
            for url, found in answers.items()
        },
        "feeds": feeds,
        "sitemap": sorted(map(unquote, site.sitemap())),
    }


@pytest.fixture(params=["without git", "in git"])
def released(site, request):
    name = type(site).__name__.lower()
    shutil.copytree(RELEASED / name, site.root, dirs_exist_ok=True)
    site.url = f"{URL}/docs/" if name == "mkdocs" else URL
    site.expected = json.loads((RELEASED / f"{name}.json").read_text())
    if request.param == "in git":
        site.commit()
    return site


def test_a_released_site_is_served_as_it_was(released):
    expected, stored = released.expected, (released.lock, released.read("urls.baseline"))
    assert "in the baseline" in released.build_strictly(env=LOCKED)
    assert observe(released, expected["answers"]) == expected
    assert (released.lock, released.read("urls.baseline")) == stored

    # Free to save, and then locked again with whatever it saved.
    assert " moved" not in released.build_strictly()
    released.build_strictly(env=LOCKED)
    assert observe(released, expected["answers"]) == expected
