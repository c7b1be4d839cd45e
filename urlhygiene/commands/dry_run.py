"""Runs the site that a command is about. Only this module loads an adapter."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from urlhygiene.build.dry_run import PLAN_ONLY, DryRun, Needs
from urlhygiene.build.job import Mode
from urlhygiene.errors import UserError
from urlhygiene.folder import applying, lock_alone, zensical
from urlhygiene.folder.generator import UnknownGenerator, likely_folder
from urlhygiene.folder.lock_alone import UserDecision
from urlhygiene.record.store import RecordFiles
from urlhygiene.settings.config import (
    GENERATORS,
    OWN_FILE,
    Config,
    find_config,
    load_config,
    running,
)
from urlhygiene.site.sources import source_name
from urlhygiene.support.progress import Progress
from urlhygiene.support.wording import command

T = TypeVar("T")


@contextmanager
def dry_run(
    given: Path | None, needs: Needs = PLAN_ONLY, *, decision: UserDecision | None = None
) -> Iterator[DryRun]:
    """The site as its next build would find it. Nothing is written outside a scratch folder.

    A command that passes its `decision` can do with the lock alone, where `apply` keeps that.
    """
    with TemporaryDirectory(prefix="urlhygiene-") as scratch:
        is_deployed = bool(decision and decision.is_of_a_deploy)
        asks_site = decision is not None and needs.live_site
        if settings := _for_lock_alone(given, is_deployed=is_deployed, asks_site=asks_site):
            if decision is None:
                raise UserError(_what_to_run(settings))
            site = lock_alone.dry_run(settings, Path(scratch), decision, needs)
            if not is_deployed:
                _require_a_record(site, given)
        else:
            config = generator_config(given)
            adapter = import_module(f"{_generator(config)}_urlhygiene.dry_run")
            with running(config):  # whether or not it enables our plugin
                site = adapter.dry_run(config, Path(scratch), needs)
        yield site


@contextmanager
def with_old_sources(given: Path | None) -> Iterator[DryRun]:
    """Like `dry_run`, for `recover`, which can read Zensical's sources too."""
    config = _for_lock_alone(given, is_deployed=False)
    if config and not zensical.builds(config):
        raise UserError(
            "git has no URLs of a site that `apply` keeps, as it has no old output. Take them from "
            "an old sitemap or another list, with `urlhygiene import` and its name."
        )
    with dry_run(given, decision=UserDecision() if config else None) as site:
        yield zensical.with_sources(site, config) if config else site


@contextmanager
def as_built(
    given: Path | None, progress: Progress, *, asks_site: bool = True
) -> Iterator[tuple[DryRun, DryRun | None]]:
    """Give the site with today's texts. Where `apply` keeps it, those are in its last build.

    For Zensical, it comes with the same site as `with_old_sources` has it.
    """
    if config := _for_lock_alone(given, is_deployed=False, asks_site=True):
        if not (folder := likely_folder(config)).is_dir():
            raise UserError(
                "the site's output folder was not found. Build the site, and if its folder has "
                "an unusual name, build it into public/."
            )
        url = config.address(None)
        site = applying.apply(folder, url, config, Mode.DRY_RUN, progress, asks_site=asks_site)
        _require_a_record(site, given)
        yield site, zensical.with_sources(site, config) if zensical.builds(config) else None
    else:
        with dry_run(given, Needs(live_site=True)) as site:
            yield site.as_published(), None


def in_new_process(work: Callable[..., T], *arguments: object) -> T:
    """Do work in a process of its own, as a site's plugins expect to be run once."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def _what_to_run(config: Config) -> str:
    folder = source_name(likely_folder(config), Path.cwd())
    purposes = {
        "to bring the lock up to date": command("apply", folder),
        "to see what would change": command("apply", folder, "--dry-run"),
        "to lint it": command("check", folder),
        "to accept today's findings": command("baseline", folder),
    }
    lines = "".join(f"\n  {purpose}:  {each}" for purpose, each in purposes.items())
    return f"`apply` keeps this site, so this command cannot build it. Build it, and then:{lines}"


def generator_config(given: Path | None) -> Path:
    """The config of a generator that we can run."""
    config = find_config(given, *GENERATORS)
    if config is None or config.name == OWN_FILE or config.suffix == ".toml":
        raise UserError(
            "there is no mkdocs.yml or pelicanconf.py here. Run this in the site's folder, or "
            "name its config with -f. With another generator, start with: urlhygiene init DIR"
        )
    if not _is_installed(_generator(config)):
        raise UserError(
            f"this command needs {_generator(config)}, which is not installed beside urlhygiene. "
            "If another generator builds the site, start with: urlhygiene init DIR"
        )
    return config


def _generator(config: Path) -> str:
    return "pelican" if config.suffix == ".py" else "mkdocs"


def _for_lock_alone(
    given: Path | None, *, is_deployed: bool, asks_site: bool = False
) -> Config | None:
    """None if the generator is the better witness, or if no lock or deploy can know of URLs.

    Only CI may ever have run `apply`, so a command that `asks_site` needs just a site's config.
    """
    try:
        can_run = bool(generator_config(given))
    except UserError:
        can_run = False
    path = find_config(given, OWN_FILE, *GENERATORS)
    if can_run and path and path.suffix == ".py":  # reading it would run it twice
        return None
    config = load_config(given)
    record = RecordFiles(config.root, config.settings.history).record
    if can_run:
        return config if lock_alone.was_applied(record) else None
    may_be_deployed = asks_site and (path or UnknownGenerator(config).address)
    return config if record.urls or is_deployed or may_be_deployed else None


def _require_a_record(site: DryRun, given: Path | None) -> None:
    """Where neither a lock nor the live site has one, say that there is no generator to run."""
    if not site.job.stored.record.urls:
        generator_config(given)


def _is_installed(generator: str) -> bool:
    if generator == "mkdocs" and not find_spec("mkdocs") and find_spec("properdocs"):
        import_module("properdocs.replacement")  # makes the fork answer to the name mkdocs
        return True
    found = find_spec(generator)
    return bool(found and found.origin)  # our own `pelican.plugins` makes a package with no code
