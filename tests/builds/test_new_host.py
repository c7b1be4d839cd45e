"""The manual's recipe for a new host, followed in a copy of the package."""

import re
import shutil

from support.sites import Folder
from support.tools import REPOSITORY


def test_a_new_host_is_one_module_and_one_line(mkdocs, tmp_path):
    copy = Folder(tmp_path / "copy")
    shutil.copytree(REPOSITORY / "urlhygiene", copy.root / "urlhygiene")
    manual = (REPOSITORY / "docs/architecture.md").read_text()
    copy.write("urlhygiene/hosts/table.py", re.search(r"```py\n(.*?)```", manual, re.DOTALL)[1])
    registry = "urlhygiene/hosts/__init__.py"
    copy.write(registry, copy.read(registry).replace('"nginx",\n', '"nginx",\n    "table",\n'))

    mkdocs.configure({"hosts": ["table"], "table": {"separator": ";"}})
    mkdocs.page("a.md", "Some Title")
    result = mkdocs.build(env={"PYTHONPATH": str(copy.root)})
    assert "Deploy redirects.txt for the proxy." in result
    assert mkdocs.html("/redirects.txt") == "/a/;/some-title/\n"
