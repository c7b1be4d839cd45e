"""Runs Pelican for the command line."""

import io
import logging
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from pelican import Pelican
from pelican.settings import read_settings

from pelican_urlhygiene import internals, sketching
from pelican_urlhygiene.plugin import NAME, plugin
from urlhygiene.build.facade import DryRun, Needs, Strictness, UserError, source_name


def dry_run(config: Path, scratch: Path, needs: Needs) -> DryRun:
    logging.disable(logging.WARNING)
    plugin.dry_run_config, plugin.session.needs = config, needs
    try:
        settings = read_settings(str(config), override={"CACHE_CONTENT": False})
        _write_to(scratch, settings)
        content = config.parent / "content"
        if Path(settings["PATH"]).absolute() == config.parent and content.is_dir():
            settings["PATH"] = str(content)  # as in `pelican content`
        listed = settings["PLUGINS"]
        others = internals.installed_plugins() if listed is None else listed
        settings["PLUGINS"] = list(dict.fromkeys([*others, NAME]))
        if not needs.render:
            sketching.enable(settings)
        with redirect_stdout(io.StringIO()):
            Pelican(settings).run()
    except UserError:
        raise
    except Exception as error:  # the config, the theme and other plugins can raise anything
        raise UserError(f"{config.name}: Pelican cannot build the site: {error!r}") from None
    finally:
        plugin.dry_run_config = None
    run = plugin.run
    assert run is not None
    if needs.render:
        plugin.session.finish(run.build, run.inventory(), Strictness())
    outcome = plugin.session.outcome if needs.render else None
    plan = outcome.plan if outcome else run.build.plan(run.inventory())
    return DryRun(run.build.job, plan, outcome)


def _write_to(scratch: Path, settings: dict[str, Any]) -> None:
    """Keep the build out of the real output, with each subsite that has a folder of its own."""
    real, output = Path(settings["OUTPUT_PATH"]).absolute(), scratch / "site"
    settings["OUTPUT_PATH"] = str(output)
    for language, own in settings.get("I18N_SUBSITES", {}).items():
        if "OUTPUT_PATH" in own:
            folder = source_name(own["OUTPUT_PATH"], real)
            is_outside = folder.startswith("..")
            own["OUTPUT_PATH"] = str(scratch / language if is_outside else output / folder)
