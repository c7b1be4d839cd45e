"""The core's work on a history alone: read, reconcile, write all host files, and save.

`python -m benchmarks.big_history FOLDER [HOST...]` expects the `urls.lock` that `prepare` writes.
"""

import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.sites import URL, words, write
from urlhygiene.build.environment import Environment
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Mode, open_job
from urlhygiene.build.session import Build
from urlhygiene.hosts.host import Deployment
from urlhygiene.past.git.generator import OldConfig, ReadFile
from urlhygiene.settings.schema import parse_settings
from urlhygiene.site.front_matter import FrontMatter
from urlhygiene.site.model import SLUG, Address, Page, Site
from urlhygiene.urls import SiteUrl

_URLS_FOR_A_PAGE = 10


class _NoOldSources:
    """Stands for a generator, as this site has a history and no sources."""

    config_files = suffixes = ()
    prefers_yaml, folder_config = True, ""

    def heading_id(self, source: str, heading: str) -> str:
        return ""

    def written_url(self, config: str) -> None:
        return None

    def read_config(self, read: ReadFile, folder_configs: Sequence[str] = ()) -> None:
        return None

    def describe(self, config: OldConfig, root: Path, source: str) -> None:
        return None

    def copies(self, config: OldConfig, source: str, texts: Iterable[tuple[str, str]]) -> bool:
        return False


def prepare(folder: Path, urls: int) -> None:
    """A history whose every URL is about to become a redirect."""
    shutil.rmtree(folder, ignore_errors=True)
    write(folder / "urls.lock", "# urlhygiene history, format 1\n")
    with (folder / "urls.lock").open("a") as file:
        for n in range(urls):
            page, is_later = divmod(n, _URLS_FOR_A_PAGE)
            slug = words(n, 3).replace(" ", "-")
            print(f"/blog/{slug}-{n}/ docs/{page}.md {'' if is_later else 'first'}", file=file)


def main(root: Path, hosts: list[str]) -> None:
    url = SiteUrl.parse(URL)
    site = Site(root, "docs", root / "site", url, url)
    settings = parse_settings({"hosts": hosts} if hosts else {})
    job = open_job(site, settings, Mode.BUILD, Environment({}), _NoOldSources())
    build = Build(job)
    pattern = Address.of(f"blog/{SLUG}/index.html")
    pages = (
        Page(
            owner,
            native,
            native,
            source=owner.name,
            meta=FrontMatter(f"The Post {n}"),
            pattern=pattern,
        )
        for n, owner in enumerate(
            sorted(job.stored.file.record.ids, key=lambda o: (len(o.name), o))
        )
        for native in [pattern.with_slug(str(n))]
    )
    plan = build.plan(Inventory(list(build.place(pages).values())))
    deployment = Deployment(site, plan.catalog, plan.redirects, job.output, job.hosts)
    for host, options in job.hosts.items():
        host.write(deployment, options)
    job.stored.file.save(plan.to_store(plan.record))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
