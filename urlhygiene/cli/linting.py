"""The commands that lint: `check` and `baseline`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from urlhygiene import urls
from urlhygiene.cli.site import surveyed
from urlhygiene.cli.terminal import progress, say, say_findings
from urlhygiene.lint import baseline as baseline_file
from urlhygiene.lint.findings import Finding, failing, lint
from urlhygiene.pipeline.folder import survey_folder
from urlhygiene.reporting.formats import FORMATS
from urlhygiene.reporting.text import tally
from urlhygiene.settings.config import config_option, read_config
from urlhygiene.support.wording import count
from urlhygiene.urls import SiteUrl

_folder_argument = click.argument(
    "folder",
    metavar="[DIR]",
    required=False,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
_site_url_option = click.option(
    "--site-url", help="Where DIR is served. Default: from the config, or from a canonical."
)


class _Linted(NamedTuple):
    root: Path
    pages: int
    findings: Sequence[Finding]
    fresh: Sequence[Finding]
    """Those that are not in the baseline."""
    fail_on: str


def _lint(folder: Path | None, site_url: str | None, config: Path | None) -> _Linted:
    if folder is None:
        if site_url:
            raise click.UsageError("--site-url goes with DIR. A build takes it from the config.")
        with surveyed(config, render=True) as site:
            build, report = site.build, site.build.report
        return _Linted(
            build.site.root, report.pages, build.findings, report.findings, build.settings.fail_on
        )
    root, settings, configured_url, _ = read_config(config)
    url = urls.parse_external(site_url) if site_url else configured_url
    survey = survey_folder(folder, SiteUrl.parse(url) if url else None, progress)
    findings = lint(survey, settings.rules)
    fresh = baseline_file.subtract(findings, baseline_file.read(root), survey.router)
    return _Linted(root, len(list(survey.pages())), findings, fresh, settings.fail_on)


@click.command()
@_folder_argument
@_site_url_option
@click.option("--format", "form", type=click.Choice(["text", *FORMATS]), default="text")
@click.option("--fail-on", type=click.Choice(["error", "warning", "never"]))
@click.option("--all", "whole", is_flag=True, help="Do not cut long lists short.")
@config_option
def check(
    folder: Path | None,
    site_url: str | None,
    form: str,
    fail_on: str | None,
    whole: bool,
    config: Path | None,
) -> None:
    """Lint the built site in DIR, from any generator.

    With no DIR, build the site in a temporary folder, so that findings name its sources.
    """
    linted = _lint(folder, site_url, config)
    if form == "text":
        say_findings(linted.fresh, whole=whole)
        accepted = len(linted.findings) - len(linted.fresh)
        say(f"urlhygiene: {count(linted.pages, 'page')}, {tally(linted.fresh, accepted)}.")
    elif text := FORMATS[form](linted.fresh):
        click.echo(text)
    raise SystemExit(bool(failing(linted.fresh, fail_on or linted.fail_on)))


@click.command()
@_folder_argument
@_site_url_option
@config_option
def baseline(folder: Path | None, site_url: str | None, config: Path | None) -> None:
    """Accept today's findings into urls.baseline, so that only new ones fail."""
    linted = _lint(folder, site_url, config)
    accepted = [each for each in linted.findings if baseline_file.is_acceptable(each)]
    refused = [each for each in linted.findings if not baseline_file.is_acceptable(each)]
    baseline_file.write(linted.root, accepted)
    say_findings(refused)
    say(f"Accepted {count(len(accepted), 'finding')}. Commit {baseline_file.FILE}.")
    if refused:
        say(f"Lost URLs, collisions and redirect faults cannot be accepted: {tally(refused)} left.")
    raise SystemExit(bool(failing(refused, linted.fail_on)))
