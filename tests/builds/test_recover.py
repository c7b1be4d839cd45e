"""`recover` finds old URLs in git's history."""

from support.sites import prose


def test_recover_follows_renames_and_lists_deletions(mkdocs, tmp_path):
    mkdocs.page("first.md", body=prose("wren"))
    mkdocs.page("deleted.md", body=prose("gull"))
    mkdocs.commit("2020-01-01T00:00:00+00:00")
    mkdocs.rename("first.md", "guide/second.md")
    mkdocs.source("deleted.md").unlink()
    mkdocs.commit("2021-01-01T00:00:00+00:00")
    mkdocs.rename("guide/second.md", "third.md")
    mkdocs.commit("2022-01-01T00:00:00+00:00")

    assert "Would recover 1 URL" in mkdocs.cli("recover", "--dry-run", "--since", "2021-06-01")
    assert "Would recover 1 URL" in mkdocs.cli("recover", "--dry-run", "--since", "HEAD~1")
    assert "give a commit" in mkdocs.cli("recover", "--since", "yesterdy", code=2)
    assert not (mkdocs.root / "urls.lock").exists()
    assert "/deleted/  (docs/deleted.md)" in mkdocs.cli("recover")
    assert "Recovered 0 URLs" in mkdocs.cli("recover")
    mkdocs.build()
    mkdocs.assert_answers({"/first/": "/third/", "/guide/second/": "/third/", "/deleted/": 404})

    mkdocs.git("clone", "-q", "--depth=1", mkdocs.root.as_uri(), tmp_path / "shallow")
    assert "This clone is shallow" in mkdocs.cli("recover", "-f", tmp_path / "shallow/mkdocs.yml")


def test_recover_works_out_old_titles_and_slugs_from_before_the_plugin(pelican):
    assert "not in a git repository" in pelican.cli("recover", code=2)
    versions = [
        ("A Draft", {"status": "draft"}),
        ("The First Title", {}),
        ("X", {"slug": "chosen"}),
    ]
    for title, fields in [*versions, ("The Last Title", {})]:
        pelican.page("a.md", title, **fields)
        pelican.commit()
    pelican.build()
    pelican.commit()
    pelican.page("a.md", "The Newest Title")
    pelican.build()
    pelican.commit()
    assert "Recovered 2 URLs" in pelican.cli("recover")
    pelican.build()
    olds = dict.fromkeys(["/the-first-title/", "/chosen/"], "/newest-title/")
    pelican.assert_answers(olds | {"/a-draft/": 404, "/the-newest-title/": 404})


def test_recover_does_not_join_a_deleted_page_to_a_later_file_of_its_name(mkdocs):
    mkdocs.page("a.md", body=prose("wren"))
    mkdocs.commit()
    mkdocs.rename("a.md", "b.md")
    mkdocs.commit()
    mkdocs.source("b.md").unlink()
    mkdocs.commit()
    mkdocs.page("b.md", body=prose("crow"))
    mkdocs.commit()
    assert "/a/  (docs/a.md)\nRecovered 0 URLs" in mkdocs.cli("recover")
