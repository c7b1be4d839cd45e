"""How a command line names its site."""

from contextlib import AbstractContextManager
from pathlib import Path

import click

from urlhygiene.cli.terminal import status
from urlhygiene.commands.dry_run import dry_run
from urlhygiene.pipeline.dry_run import DryRun
from urlhygiene.pipeline.folder.lock_alone import Word

config_option = click.option(
    "-f",
    "--config-file",
    "config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The site's config. Default: mkdocs.yml or pelicanconf.py in this folder.",
)


def named_config(config: Path | None) -> Path | None:
    """`-f` may stand before the command, or after it."""
    return config or click.get_current_context().obj


def opened(
    config: Path | None, *, render: bool = False, word: Word | None = None
) -> AbstractContextManager[DryRun]:
    status("Building the site..." if render else "Reading the site...")
    return dry_run(named_config(config), render=render, word=word)
