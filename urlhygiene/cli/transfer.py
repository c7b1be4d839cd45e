"""The commands that look beyond the site's folder: `import`, `recover` and `verify`."""

from pathlib import Path

import click

from urlhygiene import urls
from urlhygiene.build.dry_run import Needs
from urlhygiene.cli.options import config_option
from urlhygiene.cli.site import opened
from urlhygiene.cli.terminal import progress, say, status
from urlhygiene.commands import editing, recovery
from urlhygiene.commands.dry_run import with_old_sources
from urlhygiene.commands.expectations import expectations
from urlhygiene.commands.verification import Verifier
from urlhygiene.folder.lock_alone import UserDecision
from urlhygiene.importing.source import import_into
from urlhygiene.support.retrying import RetryingClient
from urlhygiene.support.wording import count, cut, listed
from urlhygiene.urls import SiteUrl


@click.command("import")
@click.argument("source")
@config_option
def import_(source: str, config: Path | None) -> None:
    """Take old URLs into the history from SOURCE, a file or a URL.

    It may be a mkdocs.yml with redirect_maps, a _redirects file, a netlify.toml, a vercel.json, a
    firebase.json, a .gitbook.yaml, rediraffe's redirects.txt, an nginx map, an .htaccess, a
    WordPress export, a sitemap, a CSV of old and new URLs, another urls.lock, or a deployed site's
    urlhygiene.json.
    """
    with opened(config, Needs(live_site=True), decision=UserDecision()) as site:
        result, changed = import_into(site, source, config, progress, asks_site=True)
    if result.by_slug:
        say("Placed by slug:", *cut([f"  {line}" for line in result.by_slug], most=20))
    say(
        *result.unplaced,
        f"Imported {count(result.added, 'URL')}; {result.known:,} known already, "
        f"{len(result.unplaced):,} not placed."
        + (f" Commit {site.job.stored.file.name}." if changed else ""),
    )
    raise SystemExit(bool(result.unplaced))


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what would be added, and write nothing.")
@click.option("--since", metavar="DATE_OR_COMMIT", help="Read the git history from here on.")
@config_option
def recover(dry_run: bool, since: str | None, config: Path | None) -> None:
    """Add the URLs and anchors that git shows were published, before the plugin and since."""
    status("Reading the site...")
    with with_old_sources(config) as site:
        result = recovery.recover(site, since, progress)
    changed = not dry_run and editing.save(site, result.record)
    say(*result.lines(anchors=False), *result.lines(anchors=True))
    if result.deleted:
        say("Deleted pages, not added. Use `move --add` or `retire --add` for any that matter:")
        say(*sorted(f"  {url}  ({source})" for url, source in result.deleted.items()))
    if result.is_shallow:
        say("This clone is shallow, so older URLs are missing. Run: git fetch --unshallow")
    verb = "Would recover" if dry_run else "Recovered"
    say(f"{verb} {result.tally}." + (f" Commit {site.job.stored.file.name}." if changed else ""))


@click.command()
@click.argument("base_url")
@click.option("--concurrency", type=click.IntRange(1, 64), default=8, show_default=True)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=10,
    show_default=True,
    help="Seconds for each request.",
)
@click.option("--retries", type=click.IntRange(0, 10), default=3, show_default=True)
@config_option
def verify(
    base_url: str, concurrency: int, timeout: float, retries: int, config: Path | None
) -> None:
    """Ask the site deployed at BASE_URL for every URL in the history."""
    base_url, login = urls.split_login(base_url)
    deployed = SiteUrl.parse(urls.parse_external(base_url))
    with opened(config, Needs(live_site=True), decision=UserDecision()) as site:
        expected = expectations(site.as_published())
    deployed = SiteUrl(deployed.origin, deployed.base or site.job.site.url.base)
    verifier = Verifier(deployed, site.job.settings, RetryingClient(timeout, retries, login))
    asked = list(filter(verifier.can_be_served, expected))
    faults = verifier.run(asked, concurrency, progress)
    say(*faults)
    if skipped := [each.name for each in expected if not verifier.can_be_served(each)]:
        say(f"Not asked for, as the host cannot redirect them: {listed(skipped)}.")
    say(f"Asked {deployed} for {count(len(asked), 'URL')}: {len(faults) or 'none'} wrong.")
    raise SystemExit(bool(faults))
