"""Whether the whole site has moved, which breaks every URL at once."""

from collections.abc import Mapping

from urlhygiene.past.git.generator import Generator
from urlhygiene.record.site_addresses import SiteAddresses
from urlhygiene.site.model import Problem, Purpose, Site
from urlhygiene.site.sources import SourceTree
from urlhygiene.urls import SiteUrl


def written(generator: Generator, config: str) -> str | None:
    """The public address that a config file spells out, if it does."""
    url = SiteUrl.parse(generator.written_url(config))
    return str(url) if url.origin and not url.is_loopback else None


def own(site: Site, generator: Generator) -> dict[str, str]:
    """This build's config file with its address. Nothing for a build for another place."""
    if site.version or not site.url.origin or site.url != site.canonical_url:
        return {}
    configs = generator.config_files[:1]
    return {
        config: str(site.url) for config in configs if written(generator, config) == str(site.url)
    }


def with_public(known: SiteAddresses, site: Site, generator: Generator) -> SiteAddresses:
    """Add the address of the config to publish with, as no build that saves may ever use that."""
    for config in generator.config_files[1:] if site.purpose is Purpose.DEVELOPMENT else ():
        if not known.current(config) and (url := written(generator, config)):
            known = known.at(config, url)
    return known


def on_record(known: SiteAddresses) -> SiteUrl | None:
    """Return the site's address, if all its config files have the same."""
    found = {url for config in known.configs for url in known.current(config)}
    return SiteUrl.parse(found.pop()) if len(found) == 1 else None


def handed_on(known: SiteAddresses, generator: Generator, tree: SourceTree) -> SiteAddresses:
    """Give a new config file the addresses of those that it replaces, as with a new generator."""
    gone = [] if any(map(tree.find, known.configs)) else known.configs[:1]
    new = {*generator.config_files[:1]} - {*known.configs} if gone else ()
    lines = (line for line in known.lines if line.config in gone)
    taken = (line._replace(config=e) for line in lines for e in new if written(generator, e))
    return SiteAddresses(known.lines.union(taken))


def check(known: SiteAddresses, own: Mapping[str, str]) -> tuple[SiteAddresses, list[Problem]]:
    """The addresses to record. A new one has to wait for the user's word."""
    for config, url in own.items():
        was = known.current(config)
        if was and url not in was:
            return known, [_moved(config, was[0], url)]
        known = known.at(config, url)
    return known, []


def _moved(config: str, old: str, new: str) -> Problem:
    message = f"the site was published at {old}, and is now at {new}, so every URL changes."
    fix = (
        "on purpose:  urlhygiene move --site\nby error:    put the old address back\n"
        "a new site from a template:  delete the lock, and set history to a new file name"
    )
    return Problem("site-moved", "", message, fix, config)
