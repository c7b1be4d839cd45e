"""Carries out a plan in the output folder: the edits to pages, and the files that we add."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from urlhygiene.build.environment import Environment
from urlhygiene.build.finishing import sitemaps
from urlhygiene.build.inventory import Inventory, OutputFiles
from urlhygiene.build.planning.plan import Plan
from urlhygiene.build.sources import Sources
from urlhygiene.hosts import HOSTS, loops, stale, users_redirects
from urlhygiene.hosts.host import Deployment, Gap, Host
from urlhygiene.html.anchors import SCRIPT_FILE, script
from urlhygiene.lint.gathering import read_robots
from urlhygiene.notices import unserved
from urlhygiene.output import canonicals, own_sitemap, robots, sitemap
from urlhygiene.output.documents import Document
from urlhygiene.output.editing import Edited, Instructions, edit_pages
from urlhygiene.output.folder import OutputFolder
from urlhygiene.output.links import Router
from urlhygiene.output.outside_links import LinkFinder
from urlhygiene.output.robots import RobotsRules
from urlhygiene.privacy.unlisted import Unlisted
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Problem, Site
from urlhygiene.support.files import read_if_present
from urlhygiene.support.values import replace
from urlhygiene.visitors import page_index, publishing
from urlhygiene.visitors.version_map import version_map


class Written(NamedTuple):
    edited: Edited
    deployment: Deployment
    robots: RobotsRules
    unlisted: Unlisted
    has_sitemap: bool
    notices: Sequence[str]
    problems: Sequence[Problem]


class Writer(Struct, frozen=True):
    site: Site
    settings: Settings
    environment: Environment
    hosts: Mapping[Host, Any]
    output: OutputFolder

    def write(
        self,
        plan: Plan,
        documents: Mapping[str, Document],
        files: OutputFiles,
        inventory: Inventory,
        sources: Sources,
        unlisted: Unlisted,
    ) -> Written:
        """Edit the pages, clear away stale files, and add robots.txt, sitemap and host files."""
        site, output, words = self.site, self.output, self.settings.not_found_words
        not_found = {} if words is None else publishing.not_found_pages(documents, site)
        switching = publishing.switching_pages(documents, output) if site.version else {}
        edited = self._edit(plan, documents, files, inventory, not_found | switching)
        stale.remove(output, files.stale, plan.redirects, plan.catalog, plan.record, plan.withheld)
        hosts = self.environment.hosts(self.settings, site)  # a preview writes for fewer
        stale.withdraw(output, HOSTS.values(), hosts)
        unlisted = replace(unlisted, links=edited.links)
        self._write_scripts(plan, edited, unlisted, words if not_found else None)
        LinkFinder(edited.router, site.version).repair_llms_file(output)
        crawling = RobotsRules(self._write_robots(plan))
        notices = list(self._on_the_address())
        if has_sitemap := self.settings.sitemap and bool(site.canonical_url.origin):
            pages = sitemaps.pages_for(edited, site, self.settings, crawling)
            if files.has_owners_sitemap and not own_sitemap.is_ours(output):
                built_for = inventory.canonicals_for or site.canonical_url
                notices += sitemaps.mend(pages, edited, site, built_for, output)
            else:
                linked = [
                    p for p in pages if p.file not in unlisted and unlisted.is_reached(p.file)
                ]
                notices += sitemaps.write(linked, sources, site, output)
        provider = self.environment.provider(site)
        deployment = Deployment(
            site,
            plan.catalog,
            plan.redirects,
            output,
            self.hosts,
            unlisted.is_locked_away,
            provider,
        )
        told = [each for host, its in self.hosts.items() for each in host.write(deployment, its)]
        output.make_copies(plan.catalog.files)
        gaps = [each for each in told if isinstance(each, Gap)]
        on_gaps, problems = unserved.report(
            gaps,
            deployment.provider,
            hosts,
            are_chosen=bool(self.settings.hosts),
            has_404_script="404.html" in not_found,
        )
        problems += [*(e for e in told if isinstance(e, Problem)), *loops.find(deployment)]
        notices += [*(each for each in told if isinstance(each, str)), *on_gaps]
        return Written(edited, deployment, crawling, unlisted, has_sitemap, notices, problems)

    def _edit(
        self,
        plan: Plan,
        documents: Mapping[str, Document],
        files: OutputFiles,
        inventory: Inventory,
        modules: Mapping[str, str],
    ) -> Edited:
        """Repair the pages' links, and add their canonicals and scripts."""
        site, catalog, record = self.site, plan.catalog, plan.record
        users_rules = NetlifyRules(users_redirects.text_in(site.output), site.root, site.url)
        if not self.settings.canonical:
            chosen = {}
        elif (built_for := inventory.canonicals_for) is not None:
            chosen = canonicals.correct(documents.values(), site, plan.resolver, built_for)
        else:
            chosen = canonicals.choose(catalog.pages, site, plan.resolver)
        addresses = {owner: record.addresses(record.ids.get(owner)) for owner in catalog.by_owner}
        instructions = Instructions(chosen, addresses, files.kept, inventory.marked, modules)
        is_versioned = self.environment.is_versioned
        router = Router(site.url, catalog, plan.redirects, users_rules, plan.anchors, is_versioned)
        return edit_pages(documents, router, instructions, self.output)

    def _write_scripts(
        self, plan: Plan, edited: Edited, unlisted: Unlisted, words: Mapping[str, str] | None
    ) -> None:
        """`words` are the user's for the 404 page, or None if no such page loads our script."""
        site, catalog, index, moves = self.site, plan.catalog.hiding(unlisted), None, None
        if words is not None:
            index = page_index.PageIndex.of(catalog, edited.documents, plan.redirects, site, words)
        if site.version:
            moves = version_map(
                plan.record, catalog, edited.documents, plan.redirects, plan.anchors
            )
        publishing.write(self.output, index, moves)
        if edited.has_script:
            self.output.update(SCRIPT_FILE, script())
        elif read_if_present(self.output.path / SCRIPT_FILE).startswith("// Written by urlhygiene"):
            self.output.remove(SCRIPT_FILE)

    def _write_robots(self, plan: Plan) -> str:
        text, url = read_robots(self.output), self.site.canonical_url
        if options := self.settings.robots_options:
            has_sitemap = sitemap.FILE in plan.catalog.files and bool(url.origin)
            text = robots.extend(text, options.disallow, url, sitemap=has_sitemap)
            self.output.update(robots.FILE, text.encode())
        return text

    def _on_the_address(self) -> Iterator[str]:
        settings, url = self.settings, self.site.canonical_url
        if not url.origin and (settings.canonical or settings.sitemap):
            yield f"Canonicals and the sitemap need the site's URL: {self.site.url_advice}."
        # Read the Docs serves the default version's file at the top.
        if settings.robots and url.base and not self.environment.is_versioned:
            yield f"Crawlers read robots.txt at the host's root only; move it up from {url.base}/."
