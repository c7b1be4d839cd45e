"""Runs the site that a command is about. Only this module loads an adapter."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from urlhygiene.errors import UserError
from urlhygiene.pipeline.dry_run import DryRun, DryRunner
from urlhygiene.settings.config import GENERATORS, find_config, running


@contextmanager
def dry_run(given: Path | None, *, render: bool = False) -> Iterator[DryRun]:
    """The site as its next build would find it. Nothing is written outside a scratch folder."""
    config = find_config(given, *GENERATORS)
    if config is None:
        raise UserError(
            "there is no mkdocs.yml or pelicanconf.py here. Run this in the site's folder, or "
            "name its config with -f."
        )
    run = _load_adapter("pelican" if config.suffix == ".py" else "mkdocs")
    with TemporaryDirectory(prefix="urlhygiene-") as scratch:
        with running(config):
            site = run(config, Path(scratch), render=render)
        yield site


def _load_adapter(generator: str) -> DryRunner:
    if generator == "mkdocs" and not find_spec("mkdocs") and find_spec("properdocs"):
        import_module("properdocs.replacement")  # makes the fork answer to the name mkdocs
    elif not find_spec(generator):
        raise UserError(
            f"this command needs {generator}, which is not installed beside urlhygiene."
        )
    run: DryRunner = import_module(f"{generator}_urlhygiene.dry_run").dry_run
    return run
