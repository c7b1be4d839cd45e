"""The command `slug`."""

from pathlib import Path
from typing import get_args

import click

from urlhygiene.cli.options import config_option
from urlhygiene.settings.config import load_config
from urlhygiene.settings.slugs import Slugs
from urlhygiene.slugs import Script
from urlhygiene.support.values import replace


@click.command()
@click.argument("title", nargs=-1, required=True)
@click.option("--language", "--lang", help="Whose fillers to drop. Default: the site's, or en.")
@click.option("--script", type=click.Choice(get_args(Script)))
@click.option("--max-length", type=click.IntRange(min=1))
@config_option
def slug(
    title: tuple[str, ...],
    language: str | None,
    script: Script | None,
    max_length: int | None,
    config: Path | None,
) -> None:
    """Print the slug for a title."""
    site = load_config(config)
    options = site.slug_settings.slug_options or Slugs()
    options = replace(
        options, script=script or options.script, max_length=max_length or options.max_length
    )
    made = options.apply(" ".join(title), language or site.language)
    if not made:
        click.echo("urlhygiene: that title has no letter or digit to make a slug of.", err=True)
        raise SystemExit(1)
    click.echo(made)
