"""A forked build must be as good a witness as one in a new interpreter."""

import re
import shutil

import pytest


@pytest.mark.parametrize(("body", "code"), [("Text.", 0), ('<a href="/nowhere/">x</a>', 1)])
def test_a_fork_prints_and_writes_what_a_new_interpreter_does(site, body, code):
    def build(fresh):
        result = site.build(code=code, fresh=fresh, env={"CI": "true", "URLHYGIENE_DEPLOY": "no"})
        written = {path: data for path, data in site.snapshot().items() if path.suffix != ".gz"}
        shutil.rmtree(site.output)
        (site.root / "urls.lock").unlink()
        (site.root / "urls.snapshot").unlink()
        printed = [
            re.sub(r"[\d.]+\s+seconds|\[\d\d:\d\d:\d\d\]", "", text).split()
            for text in (result.stdout, result.text)
        ]
        undated = {path: re.sub(rb"Build Date UTC.*", b"", data) for path, data in written.items()}
        return printed, undated

    site.page("the-first-title.md", "The First Title", body)
    assert build(fresh=False) == build(fresh=True)
