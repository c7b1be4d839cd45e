"""git's settings change nothing, and its failures are named."""

import shutil

import pytest
from support.sites import MkDocs, prose

PREFERENCES = {
    "diff.relative": "true",
    "diff.renames": "copies",
    "diff.noprefix": "true",
    "log.showRoot": "false",
    "log.follow": "true",
    "log.showSignature": "true",
    "color.ui": "always",
    "core.abbrev": "5",
    "i18n.logOutputEncoding": "UTF-16",
    "status.showUntrackedFiles": "no",
    "status.relativePaths": "true",
}


@pytest.fixture
def renamed(folder):
    """A site in a folder of its repository, with a rename that only git can show."""
    site = MkDocs(folder.root / "website")
    site.page("old.md", body=prose("wren"))
    folder.commit("2021-01-01T00:00:00+00:00")
    site.rename("old.md", "new.md")
    folder.commit("2022-01-01T00:00:00+00:00")
    return site


def test_a_users_preferences_change_nothing(renamed):
    for key, value in PREFERENCES.items():
        renamed.git("config", key, value)
    env = {
        "GIT_LITERAL_PATHSPECS": "1",
        "GIT_DIR": str(renamed.root.parent / ".git"),
    }  # as in a hook
    assert "/old/ -> /new/\nRecovered 1 URL" in renamed.cli("recover", env=env)
    renamed.build(env=env)
    assert [date[:4] for date in renamed.sitemap().values()] == ["2021", "2022"]
    renamed.rename("new.md", "newest.md")
    assert "same content" in renamed.build(env=env)


@pytest.mark.parametrize(
    ("damage", "env", "cause"),
    [
        ("[core", {}, "bad config line"),
        ("", {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, "dubious ownership"),
    ],
    ids=["damaged config", "another user's"],
)
def test_a_failure_is_a_notice_in_a_build_and_an_error_in_a_command(
    renamed, folder, damage, env, cause
):
    folder.write(".git/config", folder.read(".git/config") + damage)
    env = {**env, "LC_ALL": "C", "GIT_CONFIG_NOSYSTEM": "1"}
    assert renamed.build_strictly(env=env).text.count(cause) == 1
    assert cause in renamed.cli("recover", code=2, env=env)


def test_a_blobless_clone_with_no_remote_is_named(renamed, folder, tmp_path_factory):
    renamed.build()
    folder.commit()
    renamed.source("new.md").unlink()
    renamed.page("newest.md", body=prose("wren", 50))
    folder.commit()
    folder.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path_factory.mktemp("blobless")
    folder.git("clone", "-q", "--filter=blob:none", folder.root.as_uri(), clone)
    shutil.rmtree(folder.root / ".git")
    renamed.root = clone / "website"
    result = renamed.build()
    assert "No old text and no dates could be read, as this is a partial clone" in result
    assert "fatal" not in result
    renamed.assert_answers({"/new/": "/newest/"})
    renamed.cli("check")
    renamed.cli("lock", "--check")
    assert "partial clone" in renamed.cli("recover", code=2)


def test_a_preview_of_a_blobless_clone_fetches_nothing(mkdocs, host):
    for title in ("First Title", "Second Title", "Third Title"):
        mkdocs.page("a.md", title)
        mkdocs.publish()
    mkdocs.git("config", "uploadpack.allowFilter", "true")
    clone = host.checkout(mkdocs, "--filter=blob:none")
    clone.git("remote", "set-url", "origin", f"{host.url}/site.git")
    assert "partial clone" in clone.build("--dirty")
    assert not host.requests
    clone.build()
    assert host.requests == ["/site.git/info/refs?service=git-upload-pack"]


def test_a_repository_with_no_commit_is_no_failure(mkdocs):
    mkdocs.git("init", "-q")
    mkdocs.page("a.md", "Some Title")
    mkdocs.build()
    mkdocs.rename("a.md", "b.md")
    assert "git " not in mkdocs.build()
    assert "Recovered 0 URLs" in mkdocs.cli("recover")
