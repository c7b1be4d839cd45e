"""Carries out a plan in the output folder: the edits to pages, and the files that we add."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from urlhygiene.build.environment import Environment
from urlhygiene.build.finishing import sitemaps
from urlhygiene.build.inventory import Inventory, OutputFiles
from urlhygiene.build.planning.plan import Plan
from urlhygiene.build.sources import Sources
from urlhygiene.hosts import HOSTS, netlify, stale
from urlhygiene.hosts.host import Deployment, Host
from urlhygiene.html.anchors import SCRIPT_FILE, script
from urlhygiene.lint.gathering import read_robots
from urlhygiene.output import canonicals, own_sitemap, robots, sitemap
from urlhygiene.output.documents import Document
from urlhygiene.output.editing import Edited, Instructions, edit_pages
from urlhygiene.output.links import Router
from urlhygiene.output.robots import RobotsRules
from urlhygiene.privacy.unlisted import Unlisted
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Site
from urlhygiene.support.files import Folder, read_if_present
from urlhygiene.support.values import replace


class Written(NamedTuple):
    edited: Edited
    deployment: Deployment
    robots: RobotsRules
    unlisted: Unlisted
    has_sitemap: bool
    notices: Sequence[str]


class Writer(Struct, frozen=True):
    site: Site
    settings: Settings
    environment: Environment
    hosts: Mapping[Host, Any]
    output: Folder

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
        site, output, edited = self.site, self.output, self._edit(plan, documents, files, inventory)
        stale.remove(output, files.stale, plan.redirects, plan.catalog, plan.record)
        stale.withdraw(output, HOSTS.values(), self.environment.hosts(self.settings))
        self._write_script(edited)
        crawling = RobotsRules(self._write_robots(plan))
        notices, unlisted = list(self._on_the_address()), replace(unlisted, links=edited.links)
        if has_sitemap := self.settings.sitemap and bool(site.canonical_url.origin):
            pages = sitemaps.pages_for(edited, site, self.settings, crawling)
            if files.has_owners_sitemap and not own_sitemap.is_ours(output):
                built_for = inventory.canonicals_for or site.canonical_url
                sitemaps.mend(pages, edited, site, built_for, output)
            else:
                linked = [
                    p for p in pages if p.file not in unlisted and unlisted.is_reached(p.file)
                ]
                notices += sitemaps.write(linked, sources, site, output)
        deployment = Deployment(
            site, plan.catalog, plan.redirects, output, self.hosts, unlisted.is_locked_away
        )
        for host, options in self.hosts.items():
            notices += host.write(deployment, options)
        notices += self._on_wrong_hosts(plan)
        return Written(edited, deployment, crawling, unlisted, has_sitemap, notices)

    def _edit(
        self,
        plan: Plan,
        documents: Mapping[str, Document],
        files: OutputFiles,
        inventory: Inventory,
    ) -> Edited:
        """Repair the pages' links, and set their canonicals."""
        site, catalog, record = self.site, plan.catalog, plan.record
        users_rules = NetlifyRules(netlify.users_rules(site.output), site.root, site.url)
        if not self.settings.canonical:
            chosen = {}
        elif (built_for := inventory.canonicals_for) is not None:
            chosen = canonicals.correct(documents.values(), site, plan.resolver, built_for)
        else:
            chosen = canonicals.choose(catalog.pages, site, plan.resolver)
        addresses = {owner: record.addresses(record.ids.get(owner)) for owner in catalog.by_owner}
        instructions = Instructions(chosen, addresses, files.kept, inventory.marked)
        is_versioned = self.environment.is_versioned
        router = Router(site.url, catalog, plan.redirects, users_rules, plan.anchors, is_versioned)
        return edit_pages(documents, router, instructions, self.output)

    def _write_script(self, edited: Edited) -> None:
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

    def _on_wrong_hosts(self, plan: Plan) -> Iterator[str]:
        """Netlify's rules do harm on other services that read a file of that name."""
        own = self.environment.host
        if netlify.HOST not in self.hosts or not plan.redirects:
            return
        if own and own.is_rival_of(netlify.HOST):
            yield f"This is a build for {own.name}: list that under hosts, in place of netlify."
        elif self.environment.is_gitlab and self.settings.hosts is None:
            yield (
                "GitLab Pages skips Netlify's rules, and they can void your own in "
                f"{netlify.FILE}. Set hosts: [html] for GitLab Pages, or list the hosts that you "
                "deploy to."
            )

    def _on_the_address(self) -> Iterator[str]:
        settings, url = self.settings, self.site.canonical_url
        if not url.origin and (settings.canonical or settings.sitemap):
            yield f"Canonicals and the sitemap need the site's URL: {self.site.url_advice}."
        if settings.robots and url.base:
            yield f"Crawlers read robots.txt at the host's root only; move it up from {url.base}/."
