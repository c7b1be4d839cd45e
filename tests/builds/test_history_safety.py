"""Builds neither damage `urls.lock` nor restart it in silence."""

from concurrent.futures import ThreadPoolExecutor


def test_builds_at_once_leave_a_whole_file(mkdocs):
    mkdocs.page("a.md", "Some Title")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda number: mkdocs.build("-d", f"out{number}", fresh=True), range(3)))
    raced = mkdocs.lock
    (mkdocs.root / "urls.lock").unlink()
    mkdocs.build()
    assert raced == mkdocs.lock


def test_a_history_that_git_has_is_not_restarted_in_silence(mkdocs):
    mkdocs.build()
    mkdocs.commit()
    mkdocs.write("urls.lock", "")
    assert "urls.lock had lost 1 URL, now back from git: /." in mkdocs.build()
