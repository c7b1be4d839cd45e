"""`check` and `baseline`: lint a site that is built for it, or a folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from urlhygiene.folder.reading import read_folder
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding, lint
from urlhygiene.output.outside_links import LLMS_FILE, LinkFinder
from urlhygiene.reporting.commands import CommandForm, unusual_config
from urlhygiene.settings.config import Config
from urlhygiene.site.sources import source_name
from urlhygiene.support.files import Folder
from urlhygiene.support.progress import Progress
from urlhygiene.support.values import replace

if TYPE_CHECKING:
    from urlhygiene.build.dry_run import DryRun


class Checked(NamedTuple):
    root: Path
    pages: int
    findings: Sequence[Finding]
    fresh: Sequence[Finding]
    """Those that are not in the baseline."""
    fail_on: str
    start: Path
    """The folder that the findings name their sources from."""
    commands: CommandForm


def check_build(site: "DryRun", links_from: Sequence[str] = ()) -> Checked:
    """`links_from` are more globs than the settings have, from the current folder."""
    job, (_, findings, report, built, _) = site.job, site.rendered
    root, fresh = job.site.root, report.findings
    if links_from:
        finder = LinkFinder(built.router, job.site.version)
        more = finder.in_files(root, _from(root, links_from), job.site.output)
        findings = lint(
            replace(built, outside_links=[*built.outside_links, *more]), job.settings.rules
        )
        fresh = baseline.subtract(findings, root, built)
    commands = report.commands._replace(lister=_check(links_from))
    return Checked(root, report.pages, findings, fresh, job.settings.fail_on, root, commands)


def check_folder(
    folder: Path,
    site_url: str | None,
    config: Config,
    progress: Progress,
    links_from: Sequence[str],
) -> Checked:
    built, here = read_folder(folder, config.address(site_url), progress), Path.cwd()
    finder, own = LinkFinder(built.router), source_name(config.root, here)
    globs = [*_from(here, links_from), *(f"{own}/{each}" for each in config.settings.linking_files)]
    outside = [
        *finder.in_llms_file(Folder(folder), source_name(folder / LLMS_FILE, here)),
        *finder.in_files(here, globs, folder),
    ]
    built = replace(built, is_untracked=config.settings.is_untracked, outside_links=outside)
    findings = lint(built, config.settings.rules)
    fresh = baseline.subtract(findings, config.root, built)
    pages, fail_on = len(list(built.pages())), config.settings.fail_on
    arguments = (source_name(folder, here), *(("--site-url", site_url) if site_url else ()))
    path = unusual_config(config.path if config.path.exists() else None)
    commands = CommandForm("", path, arguments, _check(links_from))
    return Checked(config.root, pages, findings, fresh, fail_on, here, commands)


def _check(links_from: Sequence[str]) -> tuple[str, ...]:
    return "check", *(f"--links-from={each}" for each in links_from)


def _from(root: Path, globs: Sequence[str]) -> list[str]:
    return [source_name(Path(each).absolute(), root) for each in globs]
