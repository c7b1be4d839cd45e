"""The command `suggest`."""

import csv
import re
import sys
from collections import Counter
from pathlib import Path

import click

from urlhygiene import urls
from urlhygiene.cli.options import config_option
from urlhygiene.cli.terminal import progress, status
from urlhygiene.commands.dry_run import as_built
from urlhygiene.ranking.ranker import Confidence
from urlhygiene.suggesting import reports
from urlhygiene.suggesting.sifting import Aside, Sifted, may_be_noise, sift
from urlhygiene.suggesting.suggestions import Suggester, lost_urls
from urlhygiene.support.wording import count, listed


@click.command()
@click.argument("source", required=False)
@config_option
def suggest(source: str | None, config: Path | None) -> None:
    """Propose a page for each dead URL, as CSV for `urlhygiene import`. Changes nothing.

    SOURCE is an access log, a report of 404s, or any list that `import` reads; - is standard
    input. Without it, the dead URLs are those of the site's lost pages.
    """
    status("Reading the site...")
    with as_built(config, progress) as (site, with_sources):
        address = site.address
        links = reports.read(source, address) if source else None
        hits, aside = (
            sift(links, site) if links else Sifted(dict.fromkeys(lost_urls(site), 0), Counter())
        )
        rankings = Suggester(site, progress, with_sources).rank(hits) if hits else {}
    for url, ranking in list(rankings.items()) if links else ():
        if may_be_noise(url) and ranking.confidence is Confidence.UNSURE:
            aside[Aside.NOISE] += 1
            del rankings[url]
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["old", "new", "confidence", "hits", "second", "third"])
    for url in sorted(rankings, key=lambda url: (-hits[url], url)):
        cells = (_as_text(each, address) for each in (url, *rankings[url].picks))
        old, first, second, third, *_ = *cells, "", "", ""
        table.writerow([old, first, rankings[url].confidence, hits[url] or "", second, third])
    times = Counter(
        each.confidence.value if each.picks else "with no page" for each in rankings.values()
    )
    kinds = (*Confidence, "with no page")
    summary = listed((f"{times[e]:,} {e}" for e in kinds if times[e]), len(kinds))
    click.echo(f"{count(len(rankings), 'dead URL')}{f': {summary}' if summary else ''}.", err=True)
    if aside:
        left_out = listed((f"{aside[e]:,} {e}" for e in Aside if aside[e]), len(Aside))
        click.echo(f"Left out {left_out}.", err=True)


def _as_text(url: str, site: urls.SiteUrl) -> str:
    """Encode whatever a spreadsheet, a terminal or `import` could take for more than a URL."""
    text = re.sub(r"[^\w/.%#~\u0900-\u0eff-]", lambda sign: urls.encode(sign[0]), url)
    # `import` would take the site's sub-path off a path that starts like it.
    return site.absolute("") + text if site.base and site.inside(url) else text
