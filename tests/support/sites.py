"""Small sites in a temporary folder, built by the real generators."""

import json
import os
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import lxml.html
import pytest
import yaml
from lxml import etree

from support import forking
from support.servers import Answer, Netlify, nginx

URL = "https://site.example"
TIMEOUT = 600
_UNSET = ("CI", "URL", "NO_COLOR", "CONTEXT", "NETLIFY")
_UNSET_FAMILIES = ("URLHYGIENE_", "GITHUB_", "GITLAB_", "CI_")
_GIT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_PARAMETERS": "'maintenance.auto=false' 'core.fsync=none'",
    **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "test@site.example" for who in ("AUTHOR", "COMMITTER")},
}


class Result(NamedTuple):
    code: int
    text: str
    stdout: str

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"exit {self.code}\n{self.text}"


def environment(**more):
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in _UNSET and not name.startswith(_UNSET_FAMILIES)
    }
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    quiet = {"DISABLE_MKDOCS_2_WARNING": "true", "NO_MKDOCS_2_WARNING": "true"}
    return {**kept, **_GIT, **quiet, "PATH": path, **more}


def run(*command, cwd, code=0, env=None, stdin=None):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment(**(env or {})),
        input=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=TIMEOUT,
    )
    return checked(command, code, done.returncode, done.stdout, done.stderr)


def checked(command, code, status, stdout, stderr):
    """Fail the test on a traceback, or on another status than `code`. None allows any."""
    result = Result(status, stdout + stderr, stdout)
    if "Traceback" in result or code not in (None, result.code):
        pytest.fail(f"{' '.join(map(str, command))}: {result}")
    return result


def prose(topic, words=60):
    """A body that shares no phrase with that of another topic."""
    return " ".join(f"{topic}{number}" for number in range(words))


class Folder:
    generator = "none"

    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        path.write_bytes(data)
        return path

    def read(self, name):
        return (self.root / name).read_text()

    def run_module(self, module, *arguments, code=0, env=None, fresh=False):
        """`python -m module`, in a fork of a warm process unless it needs a `fresh` one."""
        command, env = (sys.executable, "-B", "-m", module, *arguments), env or {}
        if fresh or not forking.can_set(env):
            return run(*command, cwd=self.root, code=code, env=env)
        outcome = forking.run_module(
            self.generator,
            module,
            arguments,
            cwd=self.root,
            env=environment(**env),
            start_env=environment(),
            timeout=TIMEOUT,
        )
        return checked(command, code, *outcome)

    def cli(self, *arguments, **options):
        return self.run_module("urlhygiene", *arguments, **options)

    def findings(self, *arguments):
        result = self.cli("check", *arguments, "--format", "json", code=None)
        assert result.code in (0, 1), result
        return json.loads(result.stdout)["findings"]

    def git(self, *arguments, **options):
        return run("git", *arguments, cwd=self.root, **options)

    def commit(self, date="2024-01-01T12:00:00+00:00"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
            self.write(".gitignore", "site/\noutput/\nnginx-redirects/\n__pycache__/\n")
        self.git("add", "-A")
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        self.git("commit", "-q", "--allow-empty", "-m", "Edit", env=dates)

    def commit_each(self, changes):
        """A commit for each mapping of names to texts or None, without a call to git for each."""
        stream = []
        for number, files in enumerate(changes):
            stream.append(
                f"commit refs/heads/main\ncommitter T <t@site.example> {1750000000 + number} +0000"
                + "\ndata 0\n"
                + "from refs/heads/main^0\n" * (number == 0)
            )
            for name, text in files.items():
                put = f"M 644 inline {name}\ndata {len((text or '').encode())}\n{text}\n"
                stream.append(f"D {name}\n" if text is None else put)
        self.git("fast-import", "--quiet", stdin="".join(stream))
        self.git("reset", "-q", "--hard")

    def clone(self, folder, *options):
        """Go on in a clone of this repository."""
        self.git("clone", "-q", *options, self.root.as_uri(), folder)
        self.root = folder

    def snapshot(self):
        paths = (p for p in self.root.rglob("*") if p.is_file() and ".git" not in p.parts)
        return {path: path.read_bytes() for path in paths}


class Site(Folder):
    """With either generator, a page titled "Some Title" is at /some-title/."""

    url = URL

    @property
    def output(self):
        return self.root / self.output_name

    @property
    def base(self):
        return urlsplit(self.url or "").path.rstrip("/")

    @property
    def lock(self):
        return self.read("urls.lock")

    def source(self, name):
        return self.root / self.content / name

    def page(self, name, title=None, body="Text.", **fields):
        fields = {**({} if title is None else {"title": title}), **self.defaults, **fields}
        block = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)
        text = (f"---\n{block}---\n\n" if fields else "") + textwrap.dedent(body) + "\n"
        return self.write(f"{self.content}/{name}", text.encode())

    def rename(self, old, new):
        self.source(new).parent.mkdir(parents=True, exist_ok=True)
        self.source(old).rename(self.source(new))

    def publish(self):
        result = self.build()
        self.commit()
        return result

    def html(self, url):
        return (self.output / (url[1:] + ("index.html" if url.endswith("/") else ""))).read_text()

    def url_with(self, word):
        """Return the URL of the one page with a word in its text. Listings do not count."""
        [url] = (
            f"/{path.parent.relative_to(self.output)}/"
            for path in self.output.glob("*/**/index.html")
            if word in path.read_text()
        )
        return url

    def files_with(self, word):
        """Return the output files that have a word, from the site's root."""
        paths = (path for path in self.output.rglob("*") if path.is_file())
        found = (path for path in paths if word.encode() in path.read_bytes())
        return {f"/{path.relative_to(self.output)}" for path in found}

    def select(self, url, xpath):
        return lxml.html.fromstring(self.html(url)).xpath(xpath)

    def canonicals(self, url):
        found = self.select(url, "//link[@rel='canonical']/@href")
        assert found == self.select(url, "/html/head/link[@rel='canonical']/@href")
        return found

    def sitemap(self):
        """Each URL of the sitemap, from the site's root, with its lastmod."""
        return {
            entry.findtext("{*}loc").removeprefix(self.url.rstrip("/")): entry.findtext(
                "{*}lastmod"
            )
            for entry in etree.parse(self.output / "sitemap.xml").getroot()
        }

    @contextmanager
    def hosts(self):
        with nginx(self.root / "nginx-redirects", self.output, self.base) as server:
            yield server, Netlify(self.output, self.base)

    def assert_answers(self, expected):
        """On both hosts. A value is a status, or the URL that one 301 must lead to."""
        with self.hosts() as hosts:
            for host in hosts:
                for url, wanted in expected.items():
                    answer = host.get(self.base + url)
                    if isinstance(wanted, int):
                        assert answer == Answer(wanted), (host.name, url, answer)
                    elif wanted.startswith("/"):
                        assert answer == Answer(301, self.base + wanted), (host.name, url, answer)
                        assert host.get(answer.location.partition("#")[0]) == Answer(200)
                    else:
                        assert answer == Answer(301, wanted), (host.name, url, answer)


class MkDocs(Site):
    generator = "mkdocs"
    content, output_name, config_name = "docs", "site", "mkdocs.yml"

    def __init__(self, root):
        super().__init__(root)
        self.defaults = {}
        self.configure()
        self.write("docs/index.md", "# Home\n")

    def configure(self, settings=None, *, plugins=(), enabled=True, url=URL, **config):
        self.url = url
        ours = [{"urlhygiene": settings} if settings else "urlhygiene"] if enabled else []
        data = {"site_name": "Site", "site_url": url, "plugins": [*ours, *plugins], **config}
        self.write("mkdocs.yml", yaml.safe_dump({k: v for k, v in data.items() if v is not None}))

    def build(self, *arguments, **options):
        return self.run_module("mkdocs", "build", *arguments, **options)

    def build_strictly(self, **options):
        return self.build("--strict", **options)


class Pelican(Site):
    generator = "pelican"
    content, output_name, config_name = "content", "output", "pelicanconf.py"

    def __init__(self, root):
        super().__init__(root)
        self.defaults = {"date": "2024-03-05"}
        self.configure()
        (root / "content").mkdir(exist_ok=True)

    def configure(self, settings=None, *, plugins=(), enabled=True, url=URL, **config):
        self.url = url
        data = {
            "PATH": "content",
            "SITEURL": (url or "").rstrip("/"),
            "TIMEZONE": "UTC",
            "THEME": "simple",
            "PLUGINS": [*(["pelican_urlhygiene"] if enabled else []), *plugins],
            "URLHYGIENE": settings or {},
            **dict.fromkeys(("ARTICLE_URL", "PAGE_URL"), "{slug}/"),
            **dict.fromkeys(("ARTICLE_SAVE_AS", "PAGE_SAVE_AS"), "{slug}/index.html"),
            **({} if url else dict.fromkeys(_FEEDS)),
            **config,
        }
        self.write("pelicanconf.py", "".join(f"{k} = {v!r}\n" for k, v in data.items()))

    def build(self, *arguments, **options):
        return self.run_module("pelican", *arguments, **options)

    def build_strictly(self, **options):
        return self.build("--fatal", "warnings", **options)


_FEEDS = (
    *("FEED_ALL_ATOM", "CATEGORY_FEED_ATOM", "TRANSLATION_FEED_ATOM"),
    *("AUTHOR_FEED_ATOM", "AUTHOR_FEED_RSS"),
)
