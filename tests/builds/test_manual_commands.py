"""Each `$ urlhygiene` line of the manual, run on a site in the state that its page describes."""

import json
import re
import shlex
import textwrap
from contextlib import contextmanager

import pytest
from support.servers import nginx
from support.sites import prose, run
from support.tools import REPOSITORY

THEIR_SITE = "https://example.com"


def examples():
    """Each command, with the lines that the manual shows under it."""
    for file in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]:
        for block in re.findall(r"```console\n(.*?)```", file.read_text(), re.DOTALL):
            for example in re.split(r"^\$ ", textwrap.dedent(block), flags=re.MULTILINE):
                if example.startswith("urlhygiene "):
                    command, *shown = example.strip().splitlines()
                    yield re.sub(r"^urlhygiene | +#.*", "", command), tuple(shown)


def published(site):
    site.page("guide/index.md", body=f"# Guide\n\n{prose('guide')}\n\n## Setup\n\n{prose('setup')}")
    site.page("guide/install.md", body=f"# Install\n\n{prose('install')}")
    site.publish()


def not_adopted(site):
    site.configure(enabled=False, plugins=[{"redirects": {"redirect_maps": {"old.md": "a.md"}}}])
    site.page("a.md", "Some Title")
    site.commit()


def built_by_another_generator(site):
    for folder in ("public", "site"):
        site.write(f"{folder}/index.html", "<head><title>Home</title></head>")


def page_deleted(site):
    published(site)
    site.source("guide/install.md").unlink()
    site.page("guide/setup.md", body=f"# Setup\n\n{prose('unrelated')}")


def section_deleted(site):
    published(site)
    site.page("guide/index.md", body=f"# Guide\n\n{prose('guide')}")
    site.page("install.md", body="# Installing\n\n## Linux")


def secret_name_built(site):
    for title in ("Secret Name", "Public Name"):
        site.page("guide/a.md", title)
        site.build()


def address_changed(site):
    published(site)
    site.configure(url="https://new.example")


def deployed_by_netlify(site):
    published(site)
    lock = [*site.lock.splitlines(), "/middle/\tdocs/guide/install.md"]
    site.write("site/urlhygiene.json", json.dumps({"format": 2, "lock": lock, "snapshot": []}))


def exported_from_wordpress(site):
    site.page("compost.md", "The Art of Compost")
    for system in ("linux", "mac"):
        site.page(f"{system}/install.md", body="# Install")
    links = ("2019/05/the-art-of-compost", "install")
    first, second = (
        f"<item><link>https://old.example/{link}/</link><wp:status>publish</wp:status>"
        "<wp:post_type>post</wp:post_type></item>"
        for link in links
    )
    head = '<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>'
    site.write("export.xml", head + first + "\n" * 87 + second + "</channel></rss>")


# How a command starts: the site before it, its exit status, and words of its output.
SCENES = {
    "init public": (built_by_another_generator, 0, "urlhygiene apply public"),
    "init": (not_adopted, 0, "urls.lock"),
    "plan": (not_adopted, 0, "/a/ -> /some-title/"),
    "import mkdocs.yml": (not_adopted, 0, "Imported 1 URL"),
    "import export.xml": (exported_from_wordpress, 1, "Imported 1 URL"),
    "import https:": (deployed_by_netlify, 0, "Imported 1 URL"),
    "apply": (built_by_another_generator, 0, "Commit urls.lock and urls.snapshot"),
    "move /guide/install/": (page_deleted, 0, "docs/guide/setup.md"),
    "retire /guide/install/": (page_deleted, 0, "410"),
    "move /guide/#": (section_deleted, 0, "docs/install.md#linux"),
    "retire /guide/#": (section_deleted, 0, "/guide/#setup"),
    "forget": (secret_name_built, 0, "/guide/secret-name/"),
    "move --site": (address_changed, 0, "https://new.example/"),
    "": (published, 0, ""),
}


@contextmanager
def with_local_server(site, command):
    """The command, with the reader's deployed site replaced by this one under nginx."""
    assert "://" not in command.replace(THEIR_SITE, ""), "only a local server may be asked"
    if THEIR_SITE in command:
        with nginx(site.root / "nginx-redirects", site.output) as server:
            yield command.replace(THEIR_SITE, f"http://127.0.0.1:{server.port}")
    else:
        yield command


@pytest.mark.parametrize(("command", "shown"), sorted(set(examples())))
def test_a_command(mkdocs, command, shown):
    prepare, code, expected = next(v for start, v in SCENES.items() if command.startswith(start))
    prepare(mkdocs)
    with with_local_server(mkdocs, command) as local:
        arguments = shlex.split(local.partition(" > ")[0])
        if arguments[0] == "init":
            result = run("urlhygiene", *arguments, cwd=mkdocs.root, stdin="y\n")
        else:
            result = mkdocs.cli(*arguments, code=code)
    assert result.text.strip()
    assert [line for line in (expected, *shown) if line not in result] == []
