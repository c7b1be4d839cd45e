"""`check` and `baseline`: lint a site, and accept what is found."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding, lint
from urlhygiene.pipeline.dry_run import DryRun
from urlhygiene.pipeline.folder import read_folder
from urlhygiene.settings.config import Config
from urlhygiene.support.progress import Progress
from urlhygiene.urls import SiteUrl


class Checked(NamedTuple):
    root: Path
    pages: int
    findings: Sequence[Finding]
    fresh: Sequence[Finding]
    """Those that are not in the baseline."""
    fail_on: str


def check_build(site: DryRun) -> Checked:
    assert site.outcome is not None
    job, (_, findings, report) = site.job, site.outcome
    return Checked(job.site.root, report.pages, findings, report.findings, job.settings.fail_on)


def check_folder(folder: Path, site_url: str | None, config: Config, progress: Progress) -> Checked:
    url = urls.parse_external(site_url) if site_url else config.site_url
    built = read_folder(folder, SiteUrl.parse(url) if url else None, progress)
    findings = lint(built, config.settings.rules)
    fresh = baseline.subtract(findings, baseline.read(config.root), built.router)
    return Checked(config.root, len(list(built.pages())), findings, fresh, config.settings.fail_on)


def accept(checked: Checked) -> list[Finding]:
    """Write the baseline, and return the findings that no baseline can hold."""
    baseline.write(checked.root, filter(baseline.is_acceptable, checked.findings))
    return [finding for finding in checked.findings if not baseline.is_acceptable(finding)]
