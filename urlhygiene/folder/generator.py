"""The `Generator` of a built folder. We cannot run it, so git has only the lock to tell."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from urlhygiene.build.job import Job, Mode, open_job
from urlhygiene.build.session import environment_for, mode_for
from urlhygiene.past.git.generator import OldConfig, ReadFile
from urlhygiene.record.store import RecordFiles
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.settings import mkdocs_yaml
from urlhygiene.settings.config import Config
from urlhygiene.site.model import Page, Site
from urlhygiene.site.sources import source_name
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class UnknownGenerator(Struct, frozen=True):
    config: Config
    suffixes: tuple[str, ...] = ()
    prefers_yaml: bool = True

    @property
    def config_files(self) -> list[str]:
        return [self.config.mkdocs_file.name] if self.config.mkdocs_file else []

    def written_url(self, config: str) -> str | None:
        path = self.config.mkdocs_file
        is_read = path and path.name == config
        url = mkdocs_yaml.load(path, is_literal=True).get("site_url") if path and is_read else None
        return url if isinstance(url, str) else None

    def heading_id(self, source: str, heading: str) -> str:
        return ""

    def read_config(self, read: ReadFile) -> OldConfig | None:
        return None

    def describe(self, config: OldConfig, root: Path, source: str) -> Page | None:
        return None


def open_folder_job(
    config: Config,
    folder: Path,
    url: SiteUrl,
    mode: Mode,
    rules: Iterable[RedirectRule] = (),
    is_compressed: bool = False,
    file: RecordFiles | None = None,
    asks_site: bool = False,
) -> Job:
    """The generator has chosen every URL, so the settings for slugs do nothing."""
    content = source_name(config.root / config.docs_dir, config.root)
    site = Site(
        config.root, content, folder.absolute(), url, url, "", config.language, is_compressed
    )
    site = replace(site, lock_command="`urlhygiene apply` unlocked", url_advice="pass --site-url")
    site = replace(site, config=config.path if config.path.exists() else None)
    settings, mode = replace(config.settings, slugs=False), mode_for(mode)
    return open_job(
        site,
        settings,
        mode,
        environment_for(mode),
        UnknownGenerator(config),
        rules,
        None,
        file,
        asks_site,
    )
