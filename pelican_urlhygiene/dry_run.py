"""Runs Pelican for the command line."""

import io
import logging
import posixpath
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from pelican import Pelican
from pelican.contents import Article
from pelican.contents import Page as PelicanPage
from pelican.readers import Readers
from pelican.settings import read_settings

from pelican_urlhygiene import internals
from pelican_urlhygiene.contents import Section
from pelican_urlhygiene.plugin import NAME, plugin
from urlhygiene.pipeline.facade import DryRun, Folder, Strictness, UserError


def dry_run(config: Path, scratch: Path, *, render: bool) -> DryRun:
    logging.disable(logging.WARNING)
    override = {"OUTPUT_PATH": str(scratch / "site"), "CACHE_CONTENT": False}
    plugin.dry_run_root = config.parent
    try:
        settings = read_settings(str(config), override=override)
        if (
            Path(settings["PATH"]).absolute() == config.parent
            and (config.parent / "content").is_dir()
        ):
            settings["PATH"] = str(config.parent / "content")  # as in `pelican content`
        listed = settings["PLUGINS"]
        others = internals.installed_plugins() if listed is None else listed
        settings["PLUGINS"] = list(dict.fromkeys([*others, NAME]))
        with redirect_stdout(io.StringIO()):
            Pelican(settings).run()
    except UserError:
        raise
    except Exception as error:  # the config, the theme and other plugins can raise anything
        raise UserError(f"{config.name}: Pelican cannot build the site: {error!r}") from None
    finally:
        plugin.dry_run_root = None
    run = plugin.run
    assert run is not None
    if render:
        plugin.session.finish(run.build, run.inventory(), Strictness())
    outcome = plugin.session.outcome if render else None
    plan = outcome.plan if outcome else run.build.plan(run.inventory())

    old = Folder(scratch / "old")
    readers = Readers({**settings, "PATH": str(old.path)})
    suffixes = tuple(f".{extension}" for extension in readers.extensions if extension != "static")
    locate = partial(_locate, Section(run.build.site, readers.settings, ""), readers, old)
    return DryRun(run.build.job, plan, outcome, locate, suffixes, prefers_yaml=False)


def _locate(section: Section, readers: Any, old: Folder, name: str, text: str) -> str | None:
    path, settings = posixpath.relpath(name, section.site.content), section.settings

    def is_in(key: str) -> bool:
        return any(f"{path}/".startswith(f"{top}/".lstrip("/")) for top in settings[key])

    is_page = is_in("PAGE_PATHS") and not is_in("PAGE_EXCLUDES")
    if not (is_page or (is_in("ARTICLE_PATHS") and not is_in("ARTICLE_EXCLUDES"))):
        return None
    old.write(path, text.encode())
    logging.disable(logging.CRITICAL)
    try:
        content = readers.read_file(str(old.path), path, PelicanPage if is_page else Article)
        if not content.is_valid() or content.status == "draft" or not content.save_as:
            return None
    except Exception:  # Pelican would have dropped that version, whatever it raised
        return None
    if content.lang != section.language and content.lang in settings.get("I18N_SUBSITES", ()):
        content.in_default_lang, section = True, Section(section.site, settings, f"{content.lang}/")
    return section.address(content.save_as, content.url).url
