"""Installs into new environments outside the checkout, and the shape of the package."""

import os
import shutil
import sys
import zipfile

import pytest
from support.sites import Folder, MkDocs, Pelican, run
from support.tools import REPOSITORY

PACKAGES = ("urlhygiene", "mkdocs_urlhygiene", "pelican_urlhygiene")


def uv(*arguments, cwd):
    """uv is pip's equal here, and fast enough to make an environment for each test."""
    index = os.environ.get("PIP_INDEX_URL")
    env = {"UV_SYSTEM_CERTS": "1", **({"UV_DEFAULT_INDEX": index} if index else {})}
    return run(sys.executable, "-m", "uv", "--quiet", *arguments, cwd=cwd, env=env)


@pytest.fixture(autouse=True)
def _keep_bytecode(monkeypatch):
    """uv compiles nothing, so without this each command would compile all that it imports."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("clone"))
    for name in PACKAGES:
        shutil.copytree(REPOSITORY / name, folder.root / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, folder.root)
    folder.git("init", "-q")
    folder.commit()
    uv("build", "--wheel", cwd=folder.root)
    return folder.root


def install(clone, tmp_path, origin, extra, *more):
    (wheel,) = clone.glob("dist/*.whl")
    url = wheel.as_uri() if origin == "wheel" else f"git+{clone.as_uri()}"
    uv("venv", "--python", sys.executable, "env", cwd=tmp_path)
    uv("pip", "install", "--python", "env", f"urlhygiene{extra} @ {url}", *more, cwd=tmp_path)
    return tmp_path / "env/bin"


@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.parametrize("generator", ["mkdocs", "pelican"])
def test_one_extra_alone_does_the_main_job(clone, tmp_path, origin, generator):
    programs = install(clone, tmp_path, origin, f"[{generator}]")
    assert {"mkdocs", "pelican"} & {path.name for path in programs.iterdir()} == {generator}
    site = (MkDocs if generator == "mkdocs" else Pelican)(tmp_path / "site")
    for title in ("The First Title", "The Second Title"):
        site.page("a.md", title)
        run(programs / generator, *["build"] * (generator == "mkdocs"), cwd=site.root)
    site.assert_answers({"/first-title/": "/second-title/"})
    assert "301 to /second-title/" in run(programs / "urlhygiene", "history", cwd=site.root)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_bare_package_checks_a_site(clone, tmp_path, origin):
    program = install(clone, tmp_path, origin, "") / "urlhygiene"
    site = MkDocs(tmp_path / "site")
    site.write("public/index.html", '<a href="/missing/">')
    assert "[link-broken]" in run(program, "check", "public", cwd=site.root, code=1)
    assert "needs mkdocs, which is not installed" in run(program, "plan", cwd=site.root, code=2)


def test_properdocs_without_mkdocs(clone, tmp_path):
    programs = install(clone, tmp_path, "wheel", "", "properdocs", "properdocs-theme-mkdocs")
    assert not (programs / "mkdocs").exists()
    site = MkDocs(tmp_path / "site")
    site.configure(theme="mkdocs", plugins=["search"])
    (site.root / "mkdocs.yml").rename(site.root / "properdocs.yml")
    for title in ("The First Title", "The Second Title"):
        site.page("a.md", title)
        assert "would move 1 page" in run(programs / "urlhygiene", "plan", cwd=site.root)
        assert "1 moved" in run(programs / "properdocs", "build", "--strict", cwd=site.root)
    site.assert_answers({"/first-title/": "/second-title/"})
    assert set(site.sitemap()) == {"/", "/second-title/"}
    site.source("a.md").unlink()
    assert "[url-lost]" in run(programs / "properdocs", "build", cwd=site.root, code=1)


def test_the_wheel_ships_types_and_the_schema(clone):
    (wheel,) = clone.glob("dist/*.whl")
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {"urlhygiene/settings.schema.json", *(f"{name}/py.typed" for name in PACKAGES)} <= names
    assert not [name for name in names if name.startswith("pelican/")]
