"""A tiny generator that drives the core as the MkDocs plugin does, at a fraction of the cost.

It reads the part of `mkdocs.yml` that shapes URLs, and knows headings, paragraphs and links.
"""

import os
import posixpath
import re
import shutil
from functools import lru_cache
from pathlib import Path

import yaml

from urlhygiene.build.facade import (
    SLUG,
    Address,
    DryRun,
    Inventory,
    Mode,
    OldConfig,
    Owner,
    Page,
    Session,
    Site,
    SiteUrl,
    Strictness,
    UrlPart,
    front_matter,
    headings,
    mkdocs_yaml,
    parse_settings,
)

CONFIG, CONTENT = "mkdocs.yml", "docs"
_HEADING = re.compile(r"^(#{1,6}) +(.+)$", re.MULTILINE)
_LINK = re.compile(r"\[([^]]*)\]\(([^)#]*)(#[^)]*)?\)")


class BuildError(Exception):
    pass


class Console:
    def __init__(self):
        self.lines = []

    def show(self, messages, *, is_urgent):
        self.lines += (text for _, text in messages)

    def fail(self, message):
        self.lines.append(message)
        raise BuildError


def build(root, output):
    """Return the exit status, and what the build said."""
    console, status = Console(), 0
    session = Session(console)
    try:
        with session.guard():
            session.start(Mode.BUILD)
            run = Run(session, root, output)
            run.render()
            session.finish(run.build, run.inventory, Strictness())
    except BuildError:
        status = 1
    return status, "".join(f"{line}\n" for line in console.lines)


def dry_run(config, scratch, needs):
    """Run the site for a command, as `mkdocs_urlhygiene.dry_run.dry_run` does."""
    session = Session(Console())
    session.needs, render = needs, needs.render
    session.start(Mode.DRY_RUN)
    run = Run(session, config.parent, scratch / "site")
    if render:
        run.render()
        session.finish(run.build, run.inventory, Strictness())
    plan = session.outcome.plan if render else run.build.plan(run.inventory)
    return DryRun(run.build.job, plan, session.outcome)


class Run:
    """One build, with its pages placed."""

    def __init__(self, session, root, output):
        self._root, self._output = root, output
        config = _parse((root / CONFIG).read_text())
        url = SiteUrl.parse(config["site_url"])
        site = Site(root, CONTENT, output, url, url)
        self.build = session.open(site, parse_settings(_ours(config)), OldSources(config))
        sources = sorted(
            os.path.relpath(f"{folder}/{name}", root)
            for folder, _, names in os.walk(root / CONTENT)
            for name in names
        )
        pages = [describe(root, each, config) for each in sources if each.endswith(".md")]
        assets = {_uri(each): each for each in sources if not each.endswith(".md")}
        placed = self.build.place(pages, map(Address.of, assets))
        self.inventory = Inventory(
            [placed[page.owner] for page in pages], assets, has_default_sitemap=True
        )

    def render(self):
        shutil.rmtree(self._output, ignore_errors=True)
        urls = {page.source: page.url for page in self.inventory.pages}
        urls |= {source: f"/{file}" for file, source in self.inventory.assets.items()}
        for page in self.inventory.pages:
            self._write(page.file, _html(page, urls).encode())
        for file, source in self.inventory.assets.items():
            self._write(file, (self._root / source).read_bytes())

    def _write(self, file, data):
        path = self._output / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


class OldSources:
    config_files = (CONFIG,)
    suffixes = (".md",)
    prefers_yaml, folder_config = True, ""

    def __init__(self, config):
        self._config = config

    def heading_id(self, source, heading):
        return _heading_id(heading)

    def written_url(self, config):
        return self._config["site_url"] if config == CONFIG else None

    def read_config(self, read, folder_configs=()):
        if not (old := _parse(read(CONFIG) or "")):
            return None
        differs = _has_directory_urls(old) != _has_directory_urls(self._config)
        options = {"use_directory_urls": _has_directory_urls(old)} if differs else {}
        settings = None if _ours(old) == _ours(self._config) else _ours(old)
        return OldConfig(CONTENT, options, "urlhygiene" in mkdocs_yaml.plugins(old), settings)

    def describe(self, config, root, source):
        is_page = source.startswith(f"{CONTENT}/")
        return describe(root, source, self._config | config.options) if is_page else None

    def copies(self, config, source, texts):
        return True


def describe(root, source, config):
    path = Path(root, source)
    meta, body = _read(path.read_text())
    stem = _uri(source).removesuffix(".md")
    folder, name = posixpath.split(stem)
    ending = "/index.html" if _has_directory_urls(config) and name != "index" else ".html"
    address = Address.of(stem + ending)
    return Page(
        Owner(source),
        address,
        address,
        source=source,
        path=path,
        meta=meta,
        heading="" if meta.title else headings.first(body),
        url_parts=(UrlPart.FOLDER,),
        pattern=None if name == "index" else Address.of(posixpath.join(folder, SLUG) + ending),
    )


def _html(page, urls):
    def heading(match):
        tag = f"h{len(match[1])}"
        return f'\n\n<{tag} id="{_heading_id(match[2])}">{match[2]}</{tag}>\n\n'

    def link(match):
        source = posixpath.normpath(posixpath.join(posixpath.dirname(page.source), match[2]))
        return f'<a href="{urls.get(source, match[2])}{match[3] or ""}">{match[1]}</a>'

    text = _LINK.sub(link, _HEADING.sub(heading, _read(page.path.read_text())[1]))
    blocks = filter(None, map(str.strip, text.split("\n\n")))
    body = "\n".join(each if each.startswith("<h") else f"<p>{each}</p>" for each in blocks)
    return f"<!doctype html><title>T</title>{body}"


@lru_cache(maxsize=256)
def _read(text):
    fields, body = front_matter.read(text) or ({}, text)
    return front_matter.interpret(fields), body


@lru_cache(maxsize=16)
def _parse(config):
    return yaml.safe_load(config)


def _ours(config):
    return mkdocs_yaml.plugins(config).get("urlhygiene") or {}


def _has_directory_urls(config):
    return config.get("use_directory_urls", True)


def _uri(source):
    return source.removeprefix(f"{CONTENT}/")


def _heading_id(heading):
    return re.sub(r"\W+", "-", heading.lower()).strip("-")
