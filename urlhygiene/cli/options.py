"""The arguments and options that several commands share."""

from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

optional_folder = click.argument("folder", metavar="[DIR]", required=False, type=FOLDER)
all_option = click.option("--all", "whole", is_flag=True, help="Do not cut long lists short.")
config_option = click.option(
    "-f",
    "--config-file",
    "config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    # `-f` may also stand before the command, and `main` then leaves it in `ctx.obj`.
    callback=lambda ctx, _option, given: given or ctx.obj,
    help="The site's config. Default: mkdocs.yml or pelicanconf.py in this folder.",
)
