"""The command `apply`."""

from pathlib import Path

import click

from urlhygiene.build.job import Mode
from urlhygiene.cli.options import FOLDER, all_option, config_option
from urlhygiene.cli.terminal import progress, say, say_findings
from urlhygiene.folder import applying
from urlhygiene.lint.findings import failing
from urlhygiene.settings.config import load_config


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option(
    "--site-url", help="Where DIR is served. Default: from the config, or from its pages."
)
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
@all_option
@config_option
def apply(
    folder: Path, site_url: str | None, dry_run: bool, whole: bool, config: Path | None
) -> None:
    """Keep the URLs of the site that another generator has built in DIR."""
    loaded, mode = load_config(config), Mode.DRY_RUN if dry_run else Mode.BUILD
    site = applying.apply(folder, loaded.address(site_url), loaded, mode, progress)
    report = site.rendered.report
    site.job.environment.tell(report, site.job.site)
    say_findings(report.findings, report.commands, whole=whole)
    say(report.summary(whole=whole), *filter(None, [report.failure]))
    if dry_run:
        say("Nothing was written.")
    would_fail = dry_run and failing(report.findings, loaded.settings.fail_on)
    raise SystemExit(bool(report.failure or would_fail))
