"""All that an adapter may import of the core.

An adapter describes a `Site` and its `Page`s, and drives a `Session`:

    with session.guard():
        session.start(mode)
        build = session.open(site, settings, generator)
        placed = build.place(pages)      # before rendering, once or in batches
        ...
        session.finish(build, inventory, strictness)
"""

from urlhygiene.support.gc_pause import gc_paused

with gc_paused():  # or loading the core sets off a search of all that the generator has loaded
    from urlhygiene import urls
    from urlhygiene.build.dry_run import DryRun, Needs
    from urlhygiene.build.finishing.judging import Strictness
    from urlhygiene.build.inventory import Inventory
    from urlhygiene.build.job import Mode
    from urlhygiene.build.private_files import private_files
    from urlhygiene.build.session import Session
    from urlhygiene.errors import UserError, located
    from urlhygiene.past.git.generator import OldConfig, ReadFile, read_today
    from urlhygiene.redirects.rules import RedirectRule, read_target
    from urlhygiene.settings import mkdocs_yaml
    from urlhygiene.settings.config import load_config
    from urlhygiene.settings.schema import Settings, parse_settings
    from urlhygiene.site import front_matter, headings, outline
    from urlhygiene.site.front_matter import FrontMatter, InvalidYamlError
    from urlhygiene.site.model import (
        SLUG,
        Address,
        Kind,
        Page,
        PagesBranch,
        Problem,
        Purpose,
        Severity,
        Site,
        Status,
        UrlPart,
    )
    from urlhygiene.site.owner import Owner, OwnerKind
    from urlhygiene.site.sources import clean_name, source_name
    from urlhygiene.support.files import Folder, check_size, read_if_present
    from urlhygiene.support.values import replace
    from urlhygiene.support.wording import listed
    from urlhygiene.urls import SiteUrl
