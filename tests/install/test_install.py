"""Installs into new environments outside the checkout, and the shape of the package."""

import os
import re
import shlex
import shutil
import sys
import zipfile
from collections import Counter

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
def _keep_bytecode(monkeypatch, clone):
    """uv compiles nothing. Each new environment is made in one place, so it finds the last's."""
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(clone.with_name("bytecode")))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("clone"))
    for name in (*PACKAGES, "plugins"):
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
    env = clone.with_name("env")
    shutil.rmtree(env, ignore_errors=True)
    uv("venv", "--python", sys.executable, env, cwd=tmp_path)
    uv("pip", "install", "--python", env, f"urlhygiene{extra} @ {url}", *more, cwd=tmp_path)
    return env / "bin"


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


def test_the_wheel_adopts_a_pelican_site_on_netlify(clone, tmp_path):
    programs = install(clone, tmp_path, "wheel", "[pelican]")
    site = Pelican(tmp_path / "site")
    site.write(
        "pelicanconf.py", re.sub(r"(PLUGINS|URLHYGIENE) = .*\n", "", site.read("pelicanconf.py"))
    )
    site.write("netlify.toml", '[build]\ncommand = "pelican"\npublish = "output"\n')
    site.page("a.md", "The First Title")
    run(programs / "urlhygiene", "init", "--yes", cwd=site.root)
    assert "PLUGINS" not in site.read("pelicanconf.py")
    assert "no findings" in run(programs / "pelican", cwd=site.root)
    assert "/the-first-title/" in site.sitemap()
    for file in (REPOSITORY / "plugins/netlify").iterdir():
        assert site.read(f"plugins/netlify/{file.name}") == file.read_text()


def manuals_requirements():
    text = "".join((REPOSITORY / name).read_text() for name in ("README.md", "docs/index.md"))
    (command,) = {line.strip() for line in re.findall(r"^\$ (pip wheel [^#\n]*)", text, re.M)}
    files = re.findall(r"```requirements\n#.*?\n(.*?)\n```", text, re.DOTALL)
    return shlex.split(command), sorted(set(files))


WHEEL_COMMAND, REQUIREMENTS = manuals_requirements()


@pytest.mark.parametrize("line", REQUIREMENTS)
def test_the_manuals_lines_for_requirements_txt(clone, tmp_path, line):
    site = Folder(tmp_path / "site")
    site.write("requirements.txt", line)
    if ".whl" in line:
        shutil.copytree(clone, tmp_path / "urlhygiene")
        run(*WHEEL_COMMAND, cwd=site.root)
    else:
        shutil.copytree(clone, site.root / "vendor/urlhygiene")
    # pip is far slower, so it only has to read the line and find the package.
    found = run(
        "pip", "install", "--dry-run", "--no-deps", "-Ir", "requirements.txt", cwd=site.root
    )
    assert "Would install urlhygiene-" in found
    uv("venv", "--python", sys.executable, "env", cwd=site.root)
    uv("pip", "install", "--python", "env", "-r", "requirements.txt", cwd=site.root)
    programs = site.root / "env/bin"
    assert (programs / re.search(r"\[(\w+)\]", line)[1]).exists()
    assert (
        run(programs / "urlhygiene", "slug", "The New Title", cwd=site.root).text == "new-title\n"
    )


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
    # An __init__.py higher up would overwrite Pelican's own, or hide its other plugins.
    in_pelican = [name for name in names if name.startswith("pelican/")]
    assert in_pelican == ["pelican/plugins/urlhygiene/__init__.py"]


def test_no_two_classes_of_the_core_share_a_name():
    sources = (path.read_text() for path in (REPOSITORY / "urlhygiene").rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", text))
    assert [name for name, count in names.items() if count > 1] == []
