"""The commands that lint: `check` and `baseline`."""

from collections.abc import Sequence
from pathlib import Path

import click

from urlhygiene.cli.options import all_option, config_option, optional_folder
from urlhygiene.cli.terminal import progress, say, say_findings
from urlhygiene.commands.checking import Checked, check_build, check_folder
from urlhygiene.lint import baseline as baseline_file
from urlhygiene.lint.findings import failing
from urlhygiene.reporting.findings import tally
from urlhygiene.reporting.formats import FORMATS, from_repository_top
from urlhygiene.settings.config import load_config
from urlhygiene.support.wording import count

_site_url_option = click.option(
    "--site-url", help="Where DIR is served. Default: from the config, or from a canonical."
)


def _lint(
    folder: Path | None, site_url: str | None, config: Path | None, links_from: Sequence[str] = ()
) -> Checked:
    if folder:
        return check_folder(folder, site_url, load_config(config), progress, links_from)
    if site_url:
        raise click.UsageError("--site-url goes with DIR. A build takes it from the config.")
    # Slow to import, and a folder needs no build.
    from urlhygiene.build.dry_run import Needs
    from urlhygiene.cli.site import opened

    with opened(config, Needs(render=True)) as site:
        return check_build(site, links_from)


@click.command()
@optional_folder
@_site_url_option
@click.option("--format", "form", type=click.Choice(["text", *FORMATS]), default="text")
@click.option("--fail-on", type=click.Choice(["error", "warning", "never"]))
@click.option("--links-from", metavar="GLOB", multiple=True, help="Check these files' links too.")
@all_option
@config_option
def check(
    folder: Path | None,
    site_url: str | None,
    form: str,
    fail_on: str | None,
    links_from: Sequence[str],
    whole: bool,
    config: Path | None,
) -> None:
    """Lint the built site in DIR, from any generator.

    With no DIR, build the site in a temporary folder, so that findings name its sources.
    """
    linted = _lint(folder, site_url, config, links_from)
    if form == "text":
        say_findings(linted.fresh, linted.commands, whole=whole)
        accepted = len(linted.findings) - len(linted.fresh)
        say(f"urlhygiene: {count(linted.pages, 'page')}, {tally(linted.fresh, accepted)}.")
    else:
        shown = linted.fresh if form == "json" else from_repository_top(linted.fresh, linted.start)
        if text := FORMATS[form](shown):
            click.echo(text)
    raise SystemExit(bool(failing(linted.fresh, fail_on or linted.fail_on)))


@click.command()
@optional_folder
@_site_url_option
@config_option
def baseline(folder: Path | None, site_url: str | None, config: Path | None) -> None:
    """Accept today's findings into urls.baseline, so that only new ones fail."""
    linted = _lint(folder, site_url, config)
    baseline_file.write(linted.root, linted.findings)
    refused = [each for each in linted.findings if not each.is_acceptable]
    say_findings(refused, linted.commands)
    accepted = count(len(linted.findings) - len(refused), "finding")
    say(f"Accepted {accepted}. Commit {baseline_file.FILE}.")
    if refused:
        say(f"Lost URLs, collisions and redirect faults cannot be accepted: {tally(refused)} left.")
    raise SystemExit(bool(failing(refused, linted.fail_on)))
