"""Carries out a plan in the output folder: pages, sitemap, robots.txt and host files."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from urlhygiene.hosts import HOSTS, netlify, stale
from urlhygiene.hosts.deployment import Deployment
from urlhygiene.lint import gathering
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.output import canonicals, robots, sitemap
from urlhygiene.output.documents import Document, Reader, Repairs
from urlhygiene.output.links import Router
from urlhygiene.pipeline.planning import Inventory, Plan
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Site
from urlhygiene.support.files import Folder
from urlhygiene.support.git import Repository


@dataclass(frozen=True)
class Publisher:
    site: Site
    settings: Settings
    plan: Plan
    output: Folder

    @property
    def writes_sitemap(self) -> bool:
        return self.settings.sitemap and bool(self.site.canonical_url.origin)

    def publish(self, inventory: Inventory, hosts: Collection[str]) -> tuple[BuiltSite, list[str]]:
        """Write everything. Returns the site as lint should see it, and any notices."""
        site, plan, output = self.site, self.plan, self.output
        stale.remove(output, inventory.stale, plan.redirects, plan.catalog)
        if "netlify" not in self.settings.hosts and (output.path / netlify.FILE).exists():
            netlify.install(output, "")  # an earlier build's rules could hide a page
        rules = NetlifyRules(netlify.users_rules(output.path))
        router = Router(site.url, plan.catalog, plan.redirects, rules)
        reader = Reader(output, router, self._repairs(inventory))
        documents = gathering.read_documents(reader, plan.catalog, output)

        crawling = robots.RobotsRules(self._write_robots())
        if self.writes_sitemap:
            self._write_sitemap(documents, crawling)
        entries, problems = (
            (None, [])  # ours is made of just the pages that belong in it
            if self.writes_sitemap
            else gathering.read_sitemap(output, plan.catalog, site.canonical_url)
        )

        nginx = self.settings.nginx
        nginx_folder = Folder(site.root / nginx.dir / site.version)
        deployment = Deployment(
            site, plan.catalog, plan.redirects, hosts, output, nginx_folder, nginx.normalize
        )
        notices = [*self._notices(), *(text for host in hosts for text in HOSTS[host](deployment))]

        rules_source = inventory.assets.get(netlify.FILE, netlify.FILE)
        built = BuiltSite(
            router,
            site.canonical_url,
            documents,
            reader.links.used(),
            crawling,
            entries,
            [*plan.problems, *problems, *gathering.faulty_rules(router, documents, rules_source)],
            wants_canonicals=self.settings.canonical and bool(site.canonical_url.origin),
        )
        return built, notices

    def _repairs(self, inventory: Inventory) -> Repairs:
        plan = self.plan
        pages = plan.catalog.pages if self.settings.canonical else ()
        earlier = {owner: plan.history.addresses(owner) for owner in plan.catalog.by_owner}
        return Repairs(canonicals.choose(pages, self.site, plan.resolver), earlier, inventory.kept)

    def _write_robots(self) -> str:
        text = gathering.read_robots(self.output)
        if options := self.settings.robots_options:
            has_sitemap = self.writes_sitemap or sitemap.FILE in self.plan.catalog.files
            url = self.site.canonical_url
            text = robots.extend(
                text, options.disallow, url, sitemap=has_sitemap and bool(url.origin)
            )
            self.output.update(robots.FILE, text.encode())
        return text

    def _write_sitemap(
        self, documents: Mapping[str, Document], crawling: robots.RobotsRules
    ) -> None:
        url = self.site.canonical_url
        pages = [
            document.page
            for document in documents.values()
            if sitemap.belongs(document, url, crawling)
            if self.settings.canonical or not document.page.meta.canonical
        ]
        needs_git = any(page.source and not page.meta.modified for page in pages)
        committed = Repository(self.site.root).last_changed(self.site.content) if needs_git else {}
        rendered = sitemap.render(sitemap.items(pages, url, committed), url)
        if self.site.compress_sitemap:
            rendered[f"{sitemap.FILE}.gz"] = sitemap.compress(rendered[sitemap.FILE])
        for name, data in rendered.items():
            self.output.update(name, data)

    def _notices(self) -> Iterator[str]:
        settings, url = self.settings, self.site.canonical_url
        if not url.origin and (settings.canonical or settings.sitemap):
            yield "Canonicals and the sitemap need the site's URL: set site_url or SITEURL."
        if settings.robots and url.base:
            yield f"Crawlers read robots.txt at the host's root only; move it up from {url.base}/."
