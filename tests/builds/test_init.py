"""`init`, `slugs.existing: keep`, and Pelican's convention for plugins."""

import re
import tomllib

import pytest
from support.sites import URL, MkDocs, prose, run
from support.tools import REPOSITORY

from urlhygiene.adopting import mkdocs_config
from urlhygiene.adopting.text_file import CannotEditError
from urlhygiene.settings import mkdocs_yaml

KEEP = {"slugs": {"existing": "keep"}}


def pages(site):
    files = site.output.rglob("*.html")
    return {p.relative_to(site.output) for p in files if "urlhygiene" not in p.read_text()[:200]}


def test_a_line_that_has_git_ignore_the_lock_is_named_and_init_undoes_it(mkdocs):
    mkdocs.page("index.md")
    mkdocs.commit()
    mkdocs.write(".gitignore", "site/\n*.lock\n")
    assert "git ignores urls.lock" in mkdocs.build()
    mkdocs.cli("init", "--yes")
    mkdocs.commit()
    assert "urls.lock" in mkdocs.git("ls-files")


def test_init_adopts_a_site_and_moves_nothing(site):
    site.configure(enabled=False)
    config = site.read(site.config_name).replace("URLHYGIENE = {}\n", "")
    site.write(site.config_name, config)
    site.page("first.md", "The Old Name", prose("a"))
    site.page("b.md", "Life in the Big City", '<a href="/dead/">x</a>', slug="own_slug")
    site.commit()
    site.rename("first.md", "second.md")
    site.page("second.md", "The New Name", prose("a"))
    new = "/second/" if site.generator == "mkdocs" else "/the-new-name/"
    site.write("netlify.toml", f'[[redirects]]\nfrom = "/ancient/"\nto = "{new}"')
    site.write(".gitignore", "site/\noutput/\n__pycache__/")
    site.commit()
    site.build_strictly()
    published, untouched = pages(site), site.snapshot()

    assert "import the redirects in netlify.toml" in site.cli("init", "--dry-run")
    assert "pass --yes" in site.cli("init", code=1)
    assert site.snapshot() == untouched
    assert "moved none" in site.cli("init", "--yes")
    assert site.read(".gitignore").endswith("/\nnginx-redirects/\n")
    assert site.read(".gitattributes") == "urls.lock merge=union\nurls.snapshot merge=union\n"
    assert tomllib.loads(site.read("netlify.toml"))["plugins"] == [{"package": "./plugins/netlify"}]
    assert (
        site.read("plugins/netlify/index.js")
        == (REPOSITORY / "plugins/netlify/index.js").read_text()
    )

    result = site.build_strictly(env={"URLHYGIENE_LOCKED": "1"})
    assert "in the baseline" in result
    assert pages(site) == published
    old = "/first/" if site.generator == "mkdocs" else "/the-old-name/"
    site.assert_answers({"/ancient/": new, old: new})
    adopted = site.snapshot()
    assert "adopted already" in site.cli("init", "--yes")
    assert site.snapshot() == adopted


@pytest.mark.parametrize("command", ["npm run build", "cd ../manual && mkdocs build"])
def test_the_netlify_toml_of_another_folder_is_left_alone(folder, command):
    rule = '[[redirects]]\nfrom = "/signup"\nto = "/"\n'
    folder.write("netlify.toml", f'[build]\nbase = "web"\ncommand = "{command}"\n{rule}')
    site = MkDocs(folder.root / "manual")
    folder.commit()
    site.cli("init", "--yes")
    is_ours = "mkdocs" in command
    assert ("plugins" in folder.read("netlify.toml")) == ("/signup" in site.lock) == is_ours


def test_init_goes_on_when_it_is_told_to(mkdocs):
    mkdocs.write("mkdocs.yml", "site_name: Site\n")
    run("urlhygiene", "init", cwd=mkdocs.root, stdin="y\n")
    mkdocs.build_strictly()
    assert (mkdocs.output / "search/search_index.json").exists()


def test_a_failed_init_leaves_every_file_as_it_was(mkdocs):
    mkdocs.configure(enabled=False, theme="no-such-theme")
    before = mkdocs.snapshot()
    assert "Nothing was changed" in mkdocs.cli("init", "--yes", code=2)
    assert mkdocs.snapshot() == before


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("plugins", "names"),
    [
        ("", ["search"]),
        ("plugins:\n", ["search"]),
        ("plugins: []\n", []),
        ("plugins: [a, {b: {c: 1}},]  # note\n", ["a", "b"]),
        ("plugins: {a: {}}\n", ["a"]),
        ("plugins:\n- a # café\n\n# Next\n", ["a"]),
        ("plugins:\n    - a:\n        text: |\n          x\n\n    # - off\n", ["a"]),
        ("plugins:\n  - a:\n      on: !ENV [X, false]\n  - b:\n", ["a", "b"]),
        ("plugins:\n  a:\n    b: !!python/name:os.getcwd ''\n", ["a"]),
        ("plugins:\n  - urlhygiene\n  - a\n", ["a"]),
        ("plugins:\n  - urlhygiene:\n      slugs:\n        headings: true\n", []),
        ("INHERIT: base.yml\n", ["inherited"]),
        ("plugins:\n- print-site\n", ["print-site"]),
        ("plugins:  # note\n  a: {}\n  print-site: {}\n", ["a", "print-site"]),
        ("plugins: [a, print-site]\n", ["a", "print-site"]),
    ],
)
def test_the_entry_is_added_and_every_other_byte_kept(folder, plugins, names, newline):
    folder.write("base.yml", "plugins:\n  inherited: {}\n")
    before = f"\ufeffsite_name: Сайт\n{plugins}nav: [a.md]".replace("\n", newline).encode()
    path = folder.write("mkdocs.yml", before)
    [change] = mkdocs_config.enable(path, is_adopted=False)
    remaining = iter(change.data)
    assert all(byte in remaining for byte in before)
    assert change.data.count(b"\n") == change.data.count(newline.encode())
    path.write_bytes(change.data)
    assert mkdocs_yaml.plugins(mkdocs_yaml.load(path)).keys() == {*names, "urlhygiene"}
    assert mkdocs_config.enable(path, is_adopted=False) == []


@pytest.mark.parametrize("config", ["INHERIT: base.yml\n", "extra: {x: &a [b]}\nplugins: *a\n"])
def test_a_config_that_cannot_be_edited_gets_the_lines_to_add(mkdocs, config):
    mkdocs.write("base.yml", "plugins: [search, other]\n")
    path = mkdocs.write("mkdocs.yml", f"site_name: Site\n{config}")
    with pytest.raises(CannotEditError):
        mkdocs_config.enable(path, is_adopted=False)
    before = mkdocs.snapshot()
    assert "existing: keep" in mkdocs.cli("init", "--yes", code=1)
    assert mkdocs.snapshot() == before


@pytest.mark.parametrize(
    ("plugins", "answers"),
    [
        ("", {"/old/": "/a/", "/both/": "/a/"}),
        (
            "plugins: {redirects: {redirect_maps: {both.md: b.md, own.md: b.md}}}",
            {"/old/": "/a/", "/both/": "/b/", "/own/": "/b/"},
        ),
        (
            "plugins: [{redirects: {redirect_maps: {both.md: b.md}}}]",
            {"/old/": 404, "/both/": "/b/"},
        ),
    ],
    ids=["inherited", "merged", "replaced"],
)
def test_init_imports_the_redirect_maps_that_a_config_inherits(mkdocs, plugins, answers):
    maps = "{old.md: a.md, both.md: a.md}"
    mkdocs.write("shared/base.yml", f"plugins:\n  redirects:\n    redirect_maps: {maps}\n")
    mkdocs.write("shared/middle.yml", "INHERIT: base.yml\n")
    mkdocs.write("mkdocs.yml", f"INHERIT: shared/middle.yml\nsite_name: Site\n{plugins}\n")
    for name in "ab":
        mkdocs.page(f"{name}.md", body=prose(name))
    assert "Passed over" not in mkdocs.cli("init", "--yes")
    mkdocs.configure(KEEP)  # without mkdocs-redirects
    mkdocs.build()
    mkdocs.assert_answers(answers)


@pytest.mark.parametrize(
    "publishing",
    [
        "",
        "PLUGINS = []\n",
        "PLUGINS = []\nPLUGINS.append('sitemap')\n",
        "PLUGINS += ['sitemap']\n",
        "PLUGINS = [*PLUGINS, 'sitemap']\n",
    ],
)
def test_both_of_pelicans_configs_get_the_plugin(pelican, publishing):
    pelican.configure(enabled=False, url=None)
    pelican.write("pelicanconf.py", pelican.read("pelicanconf.py").replace("URLHYGIENE = {}\n", ""))
    head = "import sys\nsys.path.append('.')\nfrom pelicanconf import *\n"
    pelican.write("publishconf.py", f"{head}SITEURL = '{URL}'\n{publishing}")
    pelican.page("a.md", "Life in the City")
    pelican.cli("init", "--yes")
    assert ("urlhygiene" in pelican.read("publishconf.py")) == ("= []" in publishing)
    for config in ("pelicanconf.py", "publishconf.py"):
        assert "0 redirects" in pelican.build("-s", config)


def test_kept_pages_stay_until_the_generator_or_a_new_slug_moves_them(mkdocs):
    mkdocs.configure(KEEP)
    for name in "abc":
        mkdocs.page(f"{name}.md", f"The {name}{name} Page", prose(name))
    mkdocs.page("d.md", slug="ignored")
    assert "0 redirects" in mkdocs.publish()
    mkdocs.page("a.md", "A Retitled Page", prose("a"))
    mkdocs.commit()  # with no build
    mkdocs.page("a.md", "Retitled Again", prose("a"))
    assert "0 redirects" in mkdocs.publish()
    mkdocs.rename("b.md", "renamed.md")
    mkdocs.page("c.md", "The cc Page", prose("c"), slug="chosen")
    mkdocs.page("new.md", "The New Page")
    mkdocs.build()
    mkdocs.assert_answers({"/a/": 200, "/b/": "/bb-page/", "/c/": "/chosen/", "/d/": 200})
    mkdocs.assert_answers({"/new-page/": 200, "/new/": 404, "/retitled-page/": 404})


def test_a_kept_post_gets_a_short_slug_when_pelican_would_move_it(pelican):
    pelican.configure(KEEP)
    pelican.page("a.md", "Life in the City")
    assert "0 redirects" in pelican.build()
    pelican.page("a.md", "Life in the Town")
    pelican.build()
    pelican.assert_answers({"/life-in-the-city/": "/life-town/"})


@pytest.mark.parametrize(
    ("settings", "runs"),
    [
        ("", 0),
        ("URLHYGIENE = {}", 1),
        ("URLHYGIENE = {}; PLUGINS = []", 0),
        ("PLUGINS = ['urlhygiene']", 1),
        ("PLUGINS = ['pelican.plugins.urlhygiene', 'urlhygiene', 'pelican_urlhygiene']", 1),
    ],
)
def test_pelican_finds_the_plugin_and_runs_it_only_if_asked(pelican, settings, runs):
    lines = pelican.read("pelicanconf.py").splitlines()
    kept = [line for line in lines if not line.startswith(("PLUGINS", "URLHYGIENE"))]
    pelican.write("pelicanconf.py", "\n".join([*kept, settings]))
    pelican.page("a.md", "The Post")
    result = pelican.build()
    assert result.text.count("urlhygiene: ") == runs == (pelican.root / "urls.lock").exists()
    those_that_are_off = re.search(r"does not list them: .*i18n_subsites, .*sitemap", result.text)
    assert bool(those_that_are_off) == bool(runs and "PLUGINS" in settings)
    assert "does not list" not in pelican.build()


def test_nobody_is_told_to_delete_a_list_of_plugins_that_they_chose(pelican):
    pelican.configure(plugins=["yaml_metadata"])
    pelican.page("a.md", "The Post")
    assert "PLUGINS" not in pelican.build()


def test_init_turns_down_a_style_that_the_site_does_not_follow(site):
    site.configure(enabled=False)
    site.write(site.config_name, site.read(site.config_name).replace("URLHYGIENE = {}\n", ""))
    for name in ("base_model", "type_adapter", "json_schema"):
        site.page(f"{name}.md", "Some Class", slug=name)
    assert "3 pages do not follow url-structure, so it is turned down" in site.cli("init", "--yes")
    site.page("root_model.md", "Some Class", slug="root_model")
    assert "info [url-structure] /root_model/" in site.build_strictly()


def test_a_style_finding_names_its_switch(mkdocs):
    mkdocs.page("root_model.md")
    assert "set rules: {url-structure: off}" in mkdocs.build(code=1)


def test_init_lists_what_it_recovered_and_says_what_comes_next(mkdocs, host):
    mkdocs.configure(enabled=False, url=host.url)
    for name, heading in (("first", "Setting up"), ("second", "Installing")):
        mkdocs.source("first.md").unlink(missing_ok=True)
        mkdocs.page(f"{name}.md", body=f"{prose('a')}\n\n## {heading}\n\n{prose('b')}")
        mkdocs.commit()
    result = mkdocs.cli("init", "--yes")
    assert "Recovered 1 URL and 1 anchor from git.\n  /first/ -> /second/\n" in result
    assert "#setting-up -> " in result
    assert "A new page with a title gets a short URL from that title" in result
    assert f"reads it back from {host.url}/" in result
    assert not host.requests


def test_init_names_two_sources_at_one_url(mkdocs):
    mkdocs.configure(enabled=False)
    mkdocs.page("guide.md", body="One.")
    mkdocs.page("guide/index.md", body="Two.")
    result = mkdocs.cli("init", "--yes", code=1)
    assert re.search(r"url-collision.*docs/guide/index\.md", result.text)
    assert "a build fails until" in result


def test_init_goes_on_after_it_was_stopped_while_it_linted(mkdocs):
    mkdocs.page("a.md", body='<a href="/dead/">x</a>')
    mkdocs.cli("init", "--yes")
    (mkdocs.root / "urls.baseline").unlink()
    assert "Accepted 1 finding" in mkdocs.cli("init", "--yes")
    mkdocs.build_strictly()


def test_a_slug_from_docusaurus_is_no_fault_while_it_is_unused(mkdocs):
    mkdocs.configure(enabled=False)
    mkdocs.page("a.md", "Getting Started", slug="/start")
    mkdocs.cli("init", "--yes")
    mkdocs.build_strictly()
    mkdocs.assert_answers({"/a/": 200})
    mkdocs.page("a.md", "Getting Started", slug="/begin")
    assert "'/begin' is not a part of a URL" in mkdocs.build(code=1)
