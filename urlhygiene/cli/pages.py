"""The commands about pages and their slugs: `slug`, `plan` and `pin`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click
from msgspec.structs import replace

from urlhygiene.cli.site import surveyed
from urlhygiene.cli.terminal import say, say_findings
from urlhygiene.commands import pinning
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.lint.findings import judge_plan
from urlhygiene.pipeline.dry_run import Surveyed
from urlhygiene.reporting.text import describe_moves
from urlhygiene.settings.config import config_option, read_config
from urlhygiene.settings.schema import Slugs
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.sources import source_name
from urlhygiene.slugs import Script
from urlhygiene.support import files
from urlhygiene.support.wording import count


@click.command()
@click.argument("title", nargs=-1, required=True)
@click.option("--language", "--lang", help="Whose fillers to drop. Default: the site's, or en.")
@click.option("--script", type=click.Choice(get_args(Script)))
@click.option("--max-length", type=click.IntRange(min=1))
@config_option
def slug(
    title: tuple[str, ...],
    language: str | None,
    script: Script | None,
    max_length: int | None,
    config: Path | None,
) -> None:
    """Print the slug for a title."""
    site = read_config(config)
    options = site.settings.slug_options or Slugs()
    options = replace(
        options, script=script or options.script, max_length=max_length or options.max_length
    )
    made = options.apply(" ".join(title), language or site.language)
    if not made:
        click.echo("urlhygiene: that title has no letter or digit to make a slug of.", err=True)
        raise SystemExit(1)
    click.echo(made)


@click.command()
@config_option
def plan(config: Path | None) -> None:
    """Show what the next build would move, add and lose. Writes nothing."""
    with surveyed(config) as site:
        planned, is_first = site.build.plan, site.build.planner.is_first
        findings = judge_plan(planned.catalog.pages, planned.problems, site.build.settings.rules)
    lost = sum(finding.rule == "url-lost" for finding in findings)
    say(
        f"The {'first' if is_first else 'next'} build would move "
        f"{count(len(planned.moves), 'page')}, add {len(planned.added):,} and lose {lost:,}.",
        *describe_moves(planned.moves, planned.followed),
        *(f"  + {page.url}  ({page.name})" for page in sorted(planned.added, key=lambda p: p.url)),
        *(f"  {notice}" for notice in planned.notices),
    )
    say_findings(findings, whole=True)
    if is_first and planned.moves:
        say("Each old URL will redirect. To keep them as they are: urlhygiene pin --all")
    raise SystemExit(any(finding.severity == "error" for finding in findings))


@click.command()
@click.argument("sources", metavar="[FILES]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Pin every page that has no slug.")
@click.option("--first", is_flag=True, help="Use each page's first URL, not its latest.")
@config_option
def pin(sources: tuple[str, ...], everything: bool, first: bool, config: Path | None) -> None:
    """Write each page's published slug into its front matter, so that a retitle leaves it."""
    if everything == bool(sources):
        raise click.UsageError("Name some files, or pass --all.")
    pinned, failed = 0, False
    with surveyed(config) as site:
        content = os.path.normpath(site.build.site.root / site.build.site.content)
        for page in _chosen(site, sources):
            published = pinning.published_slug(page, site.build.plan, first=first)
            path = page.path
            if page.meta.slug or not (published and path and path.is_relative_to(content)):
                if sources:
                    say(f"{page.source}: left alone, as a retitle does not move it.")
                continue
            try:
                if page.meta.unreadable:
                    raise UserError("its front matter cannot be read. Mend it first.")
                data = files.read_bytes(path)
                data = pinning.with_slug(
                    data, page.source, published, prefers_yaml=site.prefers_yaml
                )
                files.replace(path.resolve(), data, durable=True)
            except UserError as error:
                say(f"{page.source}: not pinned: {error}")
                failed = True
            else:
                say(f"{page.source}: slug: {published}")
                pinned += 1
    say(f"Pinned {count(pinned, 'page')}.")
    raise SystemExit(failed)


def _chosen(site: Surveyed, sources: tuple[str, ...]) -> Iterator[Page]:
    catalog = site.build.plan.catalog
    pages = [p for p in catalog.by_owner.values() if p.kind is Kind.CONTENT and not p.is_copy]
    chosen = {} if sources else {page.source: page for page in pages}
    for typed in sources:
        name = source_name(Path(typed).absolute(), site.build.site.root)
        named = catalog.page_named(name) or catalog.page_named(typed)
        found = [named] if named else [page for page in pages if page.source.startswith(f"{name}/")]
        if not found:
            hint = did_you_mean(name, (page.source for page in pages))
            raise UserError(f"{typed} is not a published page of this site.{hint}")
        chosen |= {page.source: page for page in found}
    # Pelican pairs translations by slug, so those with one title are pinned together.
    paired = {
        (page.translation_group, page.title) for page in chosen.values() if page.title_language
    }
    chosen |= {
        page.source: page for page in pages if (page.translation_group, page.title) in paired
    }
    return (chosen[source] for source in sorted(chosen))
