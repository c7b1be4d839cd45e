"""Builds and commands get the same settings, wherever those come from."""

import pytest

BROKEN = '<a href="/missing/">x</a>'
OURS = "{slugs: {keep: [to]}, rules: {link-broken: off}}"


@pytest.mark.parametrize("enabled", ["false", "!ENV [DEPLOY, false]"])
def test_commands_use_the_settings_of_an_entry_that_is_not_enabled(mkdocs, enabled):
    config = "site_name: S\nplugins:\n- urlhygiene:\n    history: data/my.lock\n    enabled: {}\n"
    mkdocs.write("mkdocs.yml", config.format("true"))
    mkdocs.page("a.md", "Doomed Page")
    mkdocs.build()
    mkdocs.write("mkdocs.yml", config.format(enabled))
    mkdocs.source("a.md").unlink()
    assert "The next build would move 0 pages, add 0 and lose 1" in mkdocs.cli("plan", code=1)
    assert "commit data/my.lock" in mkdocs.cli("retire", "a.md")
    assert not (mkdocs.root / "urls.lock").exists()


@pytest.mark.parametrize(
    "files",
    [
        {
            "mkdocs.yml": "INHERIT: base/a.yml\nsite_name: S",
            "base/a.yml": "INHERIT: b.yml",
            "base/b.yml": f"plugins: [{{urlhygiene: {OURS}}}]",
        },
        {
            "mkdocs.yml": "INHERIT: a.yml\nplugins: {urlhygiene: {slugs: {max_length: 50}}}",
            "a.yml": f"site_name: S\nplugins: {{urlhygiene: {OURS}}}",
        },
        {
            "mkdocs.yml": "site_name: S\nplugins:\n- urlhygiene:\n"
            "    slugs: {keep: [!ENV [UNSET_WORD, to]]}\n    rules: {link-broken: !ENV LEVEL}"
        },
    ],
    ids=["inherited twice", "merged with what is inherited", "from the environment"],
)
def test_slug_and_check_use_what_the_build_uses(mkdocs, files):
    for name, text in files.items():
        mkdocs.write(name, text)
    mkdocs.page("a.md", "The Guide to Hooks", BROKEN)
    env = {"LEVEL": "off"}
    assert "-> /guide-to-hooks/" in mkdocs.build(env=env)
    assert mkdocs.cli("slug", "The Guide to Hooks", env=env).stdout == "guide-to-hooks\n"
    assert "link-broken" not in mkdocs.cli("check", "site", env=env)


@pytest.mark.parametrize(
    ("parent", "message"),
    [("mkdocs.yml", "inherits from itself"), ("none.yml", "cannot be read")],
)
def test_a_wrong_inherit_is_named(folder, parent, message):
    folder.write("mkdocs.yml", f"INHERIT: {parent}")
    result = folder.cli("slug", "A Title", code=2)
    assert f"mkdocs.yml: INHERIT: {parent}: " in result
    assert message in result


def test_urlhygiene_yml_wins_for_commands_with_no_generator_and_builds_never_read_it(mkdocs):
    mkdocs.page("a.md", "The Guide to Hooks", BROKEN)
    mkdocs.write("urlhygiene.yml", OURS)
    assert "-> /guide-hooks/" in mkdocs.build(code=1)
    assert "-> /guide-hooks/" in mkdocs.cli("plan")
    assert mkdocs.cli("slug", "The Guide to Hooks").stdout == "guide-to-hooks\n"
    assert "link-broken" not in mkdocs.cli("check", "site")
