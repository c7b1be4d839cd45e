"""Runs Pelican for the command line."""

import io
import logging
from contextlib import redirect_stdout
from pathlib import Path

from pelican import Pelican
from pelican.settings import read_settings

from pelican_urlhygiene import internals, sketching
from pelican_urlhygiene.plugin import NAME, plugin
from urlhygiene.build.facade import DryRun, Needs, Strictness, UserError


def dry_run(config: Path, scratch: Path, needs: Needs) -> DryRun:
    logging.disable(logging.WARNING)
    override = {"OUTPUT_PATH": str(scratch / "site"), "CACHE_CONTENT": False}
    plugin.dry_run_config, plugin.session.needs = config, needs
    try:
        settings = read_settings(str(config), override=override)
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
