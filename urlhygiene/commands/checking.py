"""`check` and `baseline`: lint a site, and accept what is found."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from urlhygiene.folder.reading import read_folder
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding, lint
from urlhygiene.settings.config import Config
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


def check_build(site: "DryRun") -> Checked:
    assert site.outcome is not None
    job, (_, findings, report, *_) = site.job, site.outcome
    root = job.site.root
    return Checked(root, report.pages, findings, report.findings, job.settings.fail_on, root)


def check_folder(folder: Path, site_url: str | None, config: Config, progress: Progress) -> Checked:
    built = read_folder(folder, config.address(site_url), progress)
    built = replace(built, is_untracked=config.settings.is_untracked)
    findings = lint(built, config.settings.rules)
    fresh = baseline.subtract(findings, baseline.read(config.root), built.router)
    pages, fail_on = len(list(built.pages())), config.settings.fail_on
    return Checked(config.root, pages, findings, fresh, fail_on, Path.cwd())


def accept(checked: Checked) -> list[Finding]:
    """Write the baseline, and return the findings that no baseline can hold."""
    baseline.write(checked.root, filter(baseline.is_acceptable, checked.findings))
    return [finding for finding in checked.findings if not baseline.is_acceptable(finding)]
