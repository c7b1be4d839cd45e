"""Windows consoles and paths, commands that run at once, and an output folder that is kept."""

import ntpath
import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest
from support.sites import environment

from urlhygiene.record import editing
from urlhygiene.record.store import RecordFiles
from urlhygiene.record.targets import GONE
from urlhygiene.site.sources import source_name
from urlhygiene.support import files


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_output_needs_no_help_from_the_console(mkdocs, encoding):
    mkdocs.page("a.md", "Новый район")
    options = {"env": {"PYTHONIOENCODING": encoding}, "fresh": True}
    assert "/a/ -> /новый-район/" in mkdocs.cli("plan", **options)


def test_a_folder_on_another_drive_is_named_in_full(monkeypatch):
    monkeypatch.setattr(os.path, "relpath", ntpath.relpath)
    assert source_name("D:\\site", Path("C:\\work")) == "D:/site"


@pytest.mark.parametrize("file", ["C:/Users/me/page.html", "C:page.html", "\\\\host\\share\\a"])
def test_no_file_is_written_to_another_place_on_windows(monkeypatch, tmp_path, file):
    monkeypatch.setattr(files, "PurePath", PureWindowsPath)
    assert (files.Folder(tmp_path).holds(file), files.Folder(tmp_path).holds("a/b")) == (
        False,
        True,
    )


def test_commands_at_once_lose_no_decision(mkdocs):
    for name in "abcd":
        mkdocs.page(f"{name}.md")
    mkdocs.build()
    for name in "abcd":
        mkdocs.source(f"{name}.md").unlink()
    commands = [["retire", "/a/"], ["retire", "/b/"], ["move", "/c/", "/"], ["forget", "/d/"]]
    running = [
        subprocess.Popen(
            [sys.executable, "-m", "urlhygiene", *c], cwd=mkdocs.root, env=environment()
        )
        for c in commands
    ]
    assert [process.wait() for process in running] == [0] * 4
    mkdocs.build()
    mkdocs.assert_answers({"/a/": 410, "/b/": 410, "/c/": "/", "/d/": 404})


def test_a_save_keeps_what_another_process_saved_meanwhile(folder):
    folder.write("urls.lock", "# urlhygiene history, format 2\n/a/ a.md\n/b/ b.md\n")
    opened = [RecordFiles(folder.root, "urls.lock") for _ in range(2)]
    for file, url in zip(opened, ["/a/", "/b/"], strict=True):
        file.save(editing.send_pages(file.record, {file.record.holder(url): GONE}, file.record))
    saved = RecordFiles(folder.root, "urls.lock").record
    assert [(e.url, e.owner.name, e.target) for e in saved.entries.values()] == [
        ("/a/", "a.md", GONE),
        ("/b/", "b.md", GONE),
    ]


def test_a_failed_builds_pages_do_not_stay_in_the_output(pelican):
    pelican.page("a.md", "The Wren Song", "[x](/none/)")
    pelican.build(code=1)
    pelican.cli("pin", "--all", "--first")
    pelican.cli("baseline")
    pelican.build()
    assert [path.parent.name for path in pelican.output.glob("*song/*")] == ["the-wren-song"]

    pelican.page("b.md", "Half Typ", "[x](/other/)")
    pelican.build(code=1)
    pelican.page("b.md", "Fully Typed")
    pelican.build()
    assert not [*pelican.output.glob("half*"), *pelican.output.glob(".*")]
