"""The command line. Exit status: 0 fine, 1 findings, 2 a wrong call or wrong settings."""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import click

from urlhygiene.cli import applying, history, linting, pages, transfer
from urlhygiene.cli.site import config_option
from urlhygiene.errors import UserError
from urlhygiene.support.wording import printable


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # A pipe on Windows gets a code page, which lacks most of the letters that URLs can have.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            click.echo(printable(f"urlhygiene: {error}"), err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="urlhygiene")
@config_option
@click.pass_context
def main(ctx: click.Context, config: Path | None) -> None:
    """Short URLs, automatic 301s and a URL linter for MkDocs and Pelican sites."""
    ctx.obj = config


for _command in (
    pages.slug,
    pages.plan,
    pages.pin,
    applying.apply,
    history.lock,
    history.move,
    history.retire,
    history.forget,
    history.show,
    transfer.import_,
    transfer.recover,
    transfer.verify,
    linting.check,
    linting.baseline,
):
    main.add_command(_command)
