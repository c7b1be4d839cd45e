"""Runs the site that a command is about. Only this module loads an adapter."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from urlhygiene.cli.terminal import status
from urlhygiene.errors import UserError
from urlhygiene.pipeline.dry_run import Survey, Surveyed
from urlhygiene.settings.config import GENERATORS, find, running


@contextmanager
def surveyed(given: Path | None, *, render: bool = False) -> Iterator[Surveyed]:
    """The site as its next build would find it. Nothing is written outside a scratch folder."""
    config = find(given, *GENERATORS)
    if config is None:
        raise UserError(
            "there is no mkdocs.yml or pelicanconf.py here. Run this in the site's folder, or "
            "name its config with -f."
        )
    survey = _load_adapter("pelican" if config.suffix == ".py" else "mkdocs")
    status("Building the site..." if render else "Reading the site...")
    with TemporaryDirectory(prefix="urlhygiene-") as scratch:
        with running(config):
            site = survey(config, Path(scratch), render=render)
        yield site


def _load_adapter(generator: str) -> Survey:
    if generator == "mkdocs" and not find_spec("mkdocs") and find_spec("properdocs"):
        import_module("properdocs.replacement")  # makes the fork answer to the name mkdocs
    elif not find_spec(generator):
        raise UserError(
            f"this command needs {generator}, which is not installed beside urlhygiene."
        )
    survey: Survey = import_module(f"{generator}_urlhygiene.survey").survey
    return survey
