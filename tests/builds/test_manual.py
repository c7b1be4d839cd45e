"""The manual's examples, run as they stand."""

import doctest
import json
import re
import runpy
import shutil
import tomllib

import pytest
from lxml import etree
from support.apache import ApacheEngine
from support.servers import free_port, nginx_test
from support.sites import URL, MkDocs, run
from support.tools import REPOSITORY, program

from urlhygiene.cli import main
from urlhygiene.lint import RULES
from urlhygiene.settings.schema import Settings, json_schema
from urlhygiene.settings.slugs import Slugs

FILES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])
PAGES = {file.name: file.read_text() for file in FILES}
TUNING, _, EACH_RULE = PAGES["rules.md"].partition("## Each rule")
SECTIONS = dict(re.findall(r"### (\S+)\n(.*?)(?=\n### |\Z)", EACH_RULE, re.DOTALL))
HEAD = f"site_name: Site\nsite_url: {URL}\n"


def blocks(language):
    texts = (PAGES | {"rules.md": TUNING}).values()
    return [b for text in texts for b in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


def site_from(example, root):
    site = MkDocs(root)
    for name, text in re.findall(r"`([^`\n]+)`:\n\n```\w+\n(.*?)```", example, re.DOTALL):
        site.write(name, (HEAD * (name == "mkdocs.yml") + text).encode())
    return site


@pytest.mark.parametrize("rule", RULES)
def test_each_rules_examples(rule, tmp_path):
    failing, passing = SECTIONS[rule].split("**Passes**")
    message = re.search(r"```text\n(.*?)\n```", failing, re.DOTALL)[1]
    assert f"[{rule}]" in message
    assert message in site_from(failing, tmp_path / "fails").cli("check", code=None)
    assert f"[{rule}]" not in site_from(passing, tmp_path / "passes").cli("check")


@pytest.mark.parametrize("example", [b for b in blocks("yaml") if not b.startswith("# .")])
def test_mkdocs_examples(mkdocs, example):
    mkdocs.write("mkdocs.yml", HEAD + example)
    mkdocs.page("plans.md", body="# Plans\n\n## Costs")
    mkdocs.page("v2/guide.md", body="# Guide")
    for name in ("README.md", "src/main.rs"):
        mkdocs.write(name, "")
    assert "no findings" in mkdocs.build()


@pytest.mark.parametrize("example", blocks("python"))
def test_pelican_examples(pelican, example):
    pelican.configure(enabled=False)
    plain = re.sub(r"(PLUGINS|URLHYGIENE) = .*\n", "", pelican.read("pelicanconf.py"))
    pelican.write("pelicanconf.py", plain + example)
    pelican.page("a.md", "Some Post")
    assert "no findings" in pelican.build()


def test_the_readmes_before_and_after_is_real(mkdocs):
    mkdocs.page("guide/install.md", "Installing on Linux")
    mkdocs.build()
    mkdocs.page("guide/install.md", "Installing on Debian")
    result = mkdocs.build()
    mkdocs.source("guide/install.md").unlink()
    output = result.text + mkdocs.build(code=1).text
    shown = "".join(re.findall(r"```text\n(.*?)```", PAGES["README.md"], re.DOTALL))
    assert len(shown.splitlines()) > 3
    assert [line for line in shown.splitlines() if line not in output] == []


def test_the_host_examples(mkdocs):
    mkdocs.page("a.md", "Some Title")
    mkdocs.build()
    (example,) = blocks("nginx")
    example = example.replace("listen 80", f"listen 127.0.0.1:{free_port()}")
    assert nginx_test(example.replace("/srv/site", str(mkdocs.root))) == ""
    packages = [tomllib.loads(example)["plugins"][0]["package"] for example in blocks("toml")]
    assert [(REPOSITORY / package / "manifest.yml").exists() for package in packages] == [True] * 2


def test_the_apache_permissions_are_enough(mkdocs):
    class AsInTheManual(ApacheEngine):
        def _config(self):
            (example,) = blocks("apache")
            ours = example.replace("/srv/site/public", f"{self.folder}/www")
            return super()._config().partition("<Directory")[0] + ours

    mkdocs.configure({"hosts": ["apache"]})
    mkdocs.page("a.md", "Some Title")
    mkdocs.build()
    with AsInTheManual() as apache, apache.serve(mkdocs.root, mkdocs.output) as server:
        assert server.get("/a/") == (301, "/some-title/")


def test_the_comments_template(pelican):
    (example,) = blocks("jinja")
    pelican.configure(THEME_TEMPLATES_OVERRIDES=["templates"])
    pelican.write("templates/article.html", example)
    for title in ("First Title", "Second Title"):
        pelican.page("a.md", title)
        pelican.build()
    page = pelican.html("/second-title/")
    assert re.findall(r'= "(.*)";', page) == ["first-title", f"{URL}/first-title/"]


def test_the_github_pages_workflow(folder):
    (workflow,) = (
        block for block in blocks("yaml") if block.startswith("# .github/workflows/pages")
    )
    file = folder.write("pages.yml", workflow)
    assert run(program("actionlint"), file, cwd=folder.root).text == ""


def test_the_python_session():
    (example,) = blocks("pycon")
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(example, {}, "", "", 0)
    )
    assert (result.failed, result.attempted) == (0, 5)


def test_the_manual_names_every_setting_and_command():
    keys = [*Settings.__struct_fields__, *(f"slugs.{key}" for key in Slugs.__struct_fields__)]
    assert [key for key in keys if f"| `{key}" not in PAGES["settings.md"]] == []
    assert [name for name in main.commands if f"`{name}" not in PAGES["commands.md"]] == []


def test_the_manuals_links_lead_somewhere():
    for file in FILES:
        name, folder = file.name, file.parent
        prose = re.sub(r"```.*?```", "", PAGES[name], flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose):
            target = folder / (path or name)
            assert target.exists(), (name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [h.lower().replace(" ", "-") for h in headings], (name, anchor)


def test_the_steps_of_an_upgrade(site):
    released = REPOSITORY / "tests/compatibility/released" / site.generator
    shutil.copytree(released, site.root, dirs_exist_ok=True)
    site.commit()
    commands = re.findall(r"\*\*Run `urlhygiene (.*?)`", PAGES["CHANGELOG.md"])
    assert commands == ["lock", "recover"]
    for command in commands:
        site.cli(command, env={"URLHYGIENE_LOCKED": "1"})
        assert "format 3" in site.lock
    assert "\tsite:" in site.lock
    assert " moved" not in site.build_strictly()


def test_the_picture_shows_what_the_product_prints():
    script = runpy.run_path(REPOSITORY / "scripts/write_picture.py")
    shown = ["".join(row.itertext()) for row in etree.parse(script["PICTURE"]).iter("{*}text")]
    assert shown == script["session"](), "run `make picture`"
    assert "/guide/installing-debian/" in "".join(shown)


def test_the_manual_is_a_site_whose_history_is_current(folder):
    shutil.copytree(REPOSITORY / "docs", folder.root / "docs")
    for name in ("mkdocs.yml", "urls.lock", "urls.snapshot"):
        shutil.copy(REPOSITORY / name, folder.root)
    assert "no findings" in folder.run_module("mkdocs", "build", "--strict")
    assert folder.read("urls.lock") == (REPOSITORY / "urls.lock").read_text(), "run `make docs`"
    assert {path.name for path in folder.root.iterdir()} == {
        "docs",
        "mkdocs.yml",
        "urls.lock",
        "urls.snapshot",
        "site",
    }


def test_the_shipped_schema_is_current():
    shipped = (REPOSITORY / "urlhygiene/settings.schema.json").read_text()
    assert json.loads(shipped) == json.loads(json.dumps(json_schema())), "run `make schema`"
