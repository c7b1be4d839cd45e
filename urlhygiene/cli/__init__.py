"""The command line. Exit status: 0 fine, 1 findings, 2 a wrong call or wrong settings."""

import sys
from collections import UserDict
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import click

from urlhygiene.cli.options import config_option
from urlhygiene.errors import UserError
from urlhygiene.support.wording import printable

_BY_JOB = {
    "Adopt a site": {
        "init": ("adopting:init", "Enable the plugin, and record what the site has published."),
        "import": ("transfer:import_", "Take in old URLs from a redirect list or a sitemap."),
        "recover": ("transfer:recover", "Find old URLs and anchors in git."),
        "baseline": ("linting:baseline", "Accept today's lint findings."),
    },
    "Build and check": {
        "apply": ("applying:apply", "Keep the URLs of a site that another generator built."),
        "lock": ("history:lock", "Bring the history up to date, without a full build."),
        "check": ("linting:check", "Lint the site."),
        "verify": ("transfer:verify", "Ask the deployed site for every URL."),
    },
    "See what changes": {
        "plan": ("pages:plan", "What the next build would move, add and lose."),
        "diff": ("diffing:diff", "What this branch does to URLs."),
        "history": ("history:show", "Every URL that each page has had."),
        "slug": ("slugs:slug", "The slug for a title."),
    },
    "Decide on a URL": {
        "suggest": ("suggesting:suggest", "Propose a page for each dead URL."),
        "move": ("history:move", "Redirect it."),
        "retire": ("history:retire", "Answer 410 Gone."),
        "forget": ("history:forget", "Drop it, as it was never public."),
        "pin": ("pages:pin", "Keep it, whatever becomes of its page's title."),
    },
}
"""Each command's module and function, and its line in the help."""


class _OnDemand(UserDict[str, Any]):
    """The commands by name. Only the one that runs is imported."""

    def __getitem__(self, name: str) -> click.Command:
        module, _, function = self.data[name].partition(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
        return command


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, some in _BY_JOB.items():
            with formatter.section(job):
                formatter.write_dl([(f"{name:8}", words) for name, (_, words) in some.items()])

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


@click.group(
    cls=_Commands,
    commands=_OnDemand({name: at for some in _BY_JOB.values() for name, (at, _) in some.items()}),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="urlhygiene")
@config_option
@click.pass_context
def main(ctx: click.Context, config: Path | None) -> None:
    """Short URLs, automatic 301s and a URL linter for MkDocs, Pelican and any built site."""
    ctx.obj = config
