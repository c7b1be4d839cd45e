"""Carries out a plan in the output folder: the edits to pages, and the files that we add."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from urlhygiene.build import sitemaps
from urlhygiene.build.inventory import OutputFiles, Prebuilt
from urlhygiene.build.job import Job
from urlhygiene.build.planning import Plan
from urlhygiene.hosts import HOSTS, netlify, stale
from urlhygiene.hosts.host import Deployment
from urlhygiene.html.anchors import SCRIPT, SCRIPT_FILE
from urlhygiene.lint.gathering import read_robots
from urlhygiene.output import canonicals, robots, sitemap
from urlhygiene.output.documents import Document
from urlhygiene.output.editing import Edited, Instructions, edit_pages
from urlhygiene.output.links import Router
from urlhygiene.output.robots import RobotsRules
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.support.files import Folder, read_if_present


class Written(NamedTuple):
    deployment: Deployment
    robots: RobotsRules
    notices: Sequence[str]


def edit(
    job: Job,
    plan: Plan,
    documents: Mapping[str, Document],
    files: OutputFiles,
    prebuilt: Prebuilt | None,
) -> Edited:
    """Repair the pages' links, and set their canonicals."""
    site, catalog = job.site, plan.catalog
    users_rules = NetlifyRules(netlify.users_rules(site.output), site.root, site.url)
    if not job.settings.canonical:
        chosen = {}
    elif prebuilt:
        chosen = canonicals.correct(documents.values(), site, plan.resolver, prebuilt.built_for)
    else:
        chosen = canonicals.choose(catalog.pages, site, plan.resolver)
    instructions = Instructions(
        chosen,
        {owner: plan.record.addresses(plan.record.ids.get(owner)) for owner in catalog.by_owner},
        files.kept,
        prebuilt.marked if prebuilt else (),
    )
    router = Router(
        site.url, catalog, plan.redirects, users_rules, plan.anchors, job.environment.is_versioned
    )
    return edit_pages(documents, router, instructions, job.output)


def write(
    job: Job, plan: Plan, edited: Edited, files: OutputFiles, prebuilt: Prebuilt | None
) -> Written:
    """Clear away stale files, and write robots.txt, the sitemap and each host's files."""
    output = job.output
    stale.remove(output, files.stale, plan.redirects, plan.catalog, plan.record)
    stale.withdraw(output, HOSTS.values(), job.environment.hosts(job.settings))
    _write_script(plan, output)
    crawling = RobotsRules(_write_robots(job, plan, output))
    notices = list(_missing_url_notices(job))
    if job.writes_sitemap:
        notices += sitemaps.write(job, edited, crawling, prebuilt)
    deployment = Deployment(job.site, plan.catalog, plan.redirects, output, job.hosts)
    for host, options in job.hosts.items():
        notices += host.write(deployment, options)
    notices += _on_wrong_hosts(job, plan)
    return Written(deployment, crawling, notices)


def _write_script(plan: Plan, output: Folder) -> None:
    if plan.anchors.need_script(plan.catalog):
        output.update(SCRIPT_FILE, SCRIPT.encode())
    elif read_if_present(output.path / SCRIPT_FILE).startswith(SCRIPT.partition(":")[0]):
        output.remove(SCRIPT_FILE)


def _write_robots(job: Job, plan: Plan, output: Folder) -> str:
    text, url = read_robots(output), job.site.canonical_url
    if options := job.settings.robots_options:
        has_sitemap = sitemap.FILE in plan.catalog.files and bool(url.origin)
        text = robots.extend(text, options.disallow, url, sitemap=has_sitemap)
        output.update(robots.FILE, text.encode())
    return text


def _on_wrong_hosts(job: Job, plan: Plan) -> Iterator[str]:
    """Netlify's rules do harm on other services that read a file of that name."""
    own = job.environment.host
    if netlify.HOST not in job.hosts or not plan.redirects:
        return
    if own and own.is_rival_of(netlify.HOST):
        yield f"This is a build for {own.name}: list that under hosts, in place of netlify."
    elif job.environment.is_gitlab and job.settings.hosts is None:
        yield (
            f"GitLab Pages skips Netlify's rules, and they can void your own in {netlify.FILE}. "
            "Set hosts: [html] for GitLab Pages, or list the hosts that you deploy to."
        )


def _missing_url_notices(job: Job) -> Iterator[str]:
    settings, url = job.settings, job.site.canonical_url
    if not url.origin and (settings.canonical or settings.sitemap):
        yield f"Canonicals and the sitemap need the site's URL: {job.site.url_advice}."
    if settings.robots and url.base:
        yield f"Crawlers read robots.txt at the host's root only; move it up from {url.base}/."
