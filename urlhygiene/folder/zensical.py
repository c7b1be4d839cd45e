"""Zensical, whose URLs follow from its sources' names, so that git can tell of old ones."""

import os
import posixpath
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.sources import SourceTexts
from urlhygiene.errors import UserError
from urlhygiene.folder.generator import UnknownGenerator
from urlhygiene.past.git.generator import OldConfig, ReadFile
from urlhygiene.past.git.url_rules import RuleBook
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.settings import mkdocs_yaml
from urlhygiene.settings.config import GENERATORS, ZENSICAL_FILE, Config, site_settings
from urlhygiene.site import front_matter, outline
from urlhygiene.site.file_kinds import page_of_source
from urlhygiene.site.model import Address, Page
from urlhygiene.site.owner import Owner
from urlhygiene.site.sources import clean_name
from urlhygiene.support.files import read_if_present
from urlhygiene.support.values import replace

_SIGN = re.compile(r"""content=["']?zensical""")
_CONFIGS = (ZENSICAL_FILE, *GENERATORS[:2])
_BLOG = {"blog_dir": "blog", "post_dir": "{blog}/posts"}
_REQUIRED = re.compile(r"^[^#\n]*zensical", re.MULTILINE)


def builds(config: Config) -> bool:
    """Whether Zensical builds a site. It reads `mkdocs.yml` too."""
    if config.mkdocs_file is None or config.mkdocs_file.suffix == ".toml":
        return config.mkdocs_file is not None
    if home := read_if_present(config.root / config.site_dir / "index.html"):
        return _SIGN.search(home) is not None
    lists = (*config.root.glob("requirements*.txt"), config.root / "pyproject.toml")
    is_required = any(_REQUIRED.search(read_if_present(each)) for each in lists)
    return is_required or bool(find_spec("zensical") and not find_spec("mkdocs"))


def build(config: Config) -> None:
    """Where Zensical is not at hand, the folder that it last built has to do."""
    beside_us = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    if program := shutil.which("zensical", path=beside_us):
        given = [program, "build", "--clean", "-f", str(config.mkdocs_file)]
        run = subprocess.run(given, cwd=config.root, capture_output=True, text=True, check=False)
        if run.returncode:
            raise UserError(f"`zensical build` failed:\n{run.stderr.strip()[-2000:]}")


def with_sources(site: DryRun, config: Config) -> DryRun:
    """Let a site that was read from its lock see its sources, today's and those in git."""
    job, generator = site.job, Zensical(config, front_matter.MARKDOWN)
    rules = RuleBook(generator, job.site.content, SlugRules())
    contents = SourceTexts(job.site, generator.suffixes, rules.today, job.stored.record.ids)
    sources = replace(job.sources, generator=generator, rule_book=rules, contents=contents)

    def ids(file: str) -> set[str]:
        page = site.plan.catalog.page_of.get(file)
        path = page and page.source and sources.tree.find(page.source)
        return {*contents.ids(replace(page, path=path))} if page and path else set()

    plan = replace(site.plan, routing=replace(site.plan.routing, ids=ids))
    return replace(site, job=replace(job, sources=sources), plan=plan)


class Zensical(UnknownGenerator, frozen=True, dict=True):
    @property
    def config_files(self) -> list[str]:
        return list(dict.fromkeys([*super().config_files, *_CONFIGS]))

    @cached_property
    def _today(self) -> dict[str, Any]:
        return site_settings(self.config.mkdocs_file) if self.config.mkdocs_file else {}

    @cached_property
    def _ids(self) -> Callable[[str], str]:
        listed = {"plugins": self._today.get("markdown_extensions")}
        toc = mkdocs_yaml.plugins(listed).get("toc")
        if isinstance(toc, dict) and "slugify" in toc:  # which is code, and is never run
            return lambda _: ""
        separator = str(toc.get("separator", "-")) if isinstance(toc, dict) else "-"
        return outline.markdown_ids(["toc", "attr_list"], {"toc": {"separator": separator}})

    def heading_id(self, source: str, heading: str) -> str:
        return self._ids(heading)

    def read_config(self, read: ReadFile, folder_configs: Sequence[str] = ()) -> OldConfig | None:
        for name in filter(read, self.config_files):
            with suppress(UserError):
                old = site_settings(Path(name), lambda path: read(path.as_posix()) or "")
                content = clean_name(str(old.get("docs_dir") or "docs"))
                return OldConfig(content, _url_options(old), is_enabled=False)
        return None

    def describe(self, config: OldConfig, root: Path, source: str) -> Page | None:
        name = posixpath.relpath(source, config.content)
        options = config.options or _url_options(self._today)
        if any(_matcher(patterns)(name) for patterns in options["left_out"]):
            return None
        address = Address.of(page_of_source(name, is_flat=options["is_flat"]))
        return Page(Owner(source), address, address, source=source)


def _url_options(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A blog's posts are left out too, as their URLs come from their fields."""
    left_out = [".*", *(str(settings.get(key) or "") for key in ("exclude_docs", "draft_docs"))]
    for blog in (_BLOG | written for written in mkdocs_yaml.blogs(settings)):
        posts = str(blog["post_dir"]).replace("{blog}", str(blog["blog_dir"]))
        left_out.append(f"/{posixpath.normpath(posts)}/")
    return {"is_flat": settings.get("use_directory_urls") is False, "left_out": left_out}


@cache
def _matcher(patterns: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # most commands import this module, and few need that

    try:
        return GitIgnoreSpec.from_lines(patterns.splitlines()).match_file
    except ValueError as error:
        raise UserError(f"exclude_docs or draft_docs: {error}") from None
