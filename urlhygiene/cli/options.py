"""How a command line names its site."""

from pathlib import Path

import click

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
