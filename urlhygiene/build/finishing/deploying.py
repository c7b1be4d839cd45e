"""Whether a deploy knows what was published, and the next will know what this one publishes."""

from collections.abc import Container, Iterator
from functools import cached_property

from msgspec import Struct

from urlhygiene.build.environment import DEPLOY
from urlhygiene.build.git_history import CaughtUp
from urlhygiene.build.job import Job
from urlhygiene.past.deploys.store import Answer
from urlhygiene.record.spelling import name_of
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind
from urlhygiene.support.wording import listed


class Knowledge(Struct, frozen=True, dict=True):
    job: Job
    caught_up: CaughtUp
    catalog: Catalog

    @cached_property
    def is_enough(self) -> bool:
        job, answer = self.job, self.job.stored.deployed.answer
        if answer is Answer.READ or self._is_first_deploy:
            return True
        if job.settings.must_read_the_site:
            return False
        # A locked build fails by itself if its lock lacks a page.
        if self.caught_up.has_every_url or job.is_locked:
            return True
        return answer is not Answer.OUTAGE and self._has_lock and not self._uncommitted_urls

    @property
    def _is_first_deploy(self) -> bool:
        job, stored = self.job, self.job.stored
        is_new_version = job.environment.is_versioned or (
            job.site.version and (stored.deployed.versions or not stored.file.record.is_built)
        )
        is_expected = job.settings.must_read_the_site or job.environment.keeps_a_copy
        is_first = not self._has_lock or is_new_version or is_expected
        return stored.deployed.answer is Answer.NO_RECORD and bool(is_first)

    @property
    def _has_lock(self) -> bool:
        return bool(self.caught_up.committed_urls)

    @cached_property
    def _uncommitted_urls(self) -> list[str]:
        """Feeds are left out, as a laptop's config often builds none."""
        built = (page.url for page in self.catalog.by_owner.values() if page.kind is not Kind.FEED)
        is_untracked, committed = self.job.settings.is_untracked, self.caught_up.committed_urls
        return sorted(url for url in built if url not in committed and not is_untracked(url))

    def refusal(self) -> str:
        """Say why the build must stop, if it must."""
        if self.is_enough or not self.job.deploys or self.job.environment.is_forced:
            return ""
        return "\n".join(
            [
                "urlhygiene stopped this deploy, as it cannot know which URLs are published.",
                *self._explanation(),
                f"  To deploy this once regardless, set {DEPLOY}=force.",
                f"  If this build is never deployed, set {DEPLOY}=no.",
            ]
        )

    def notices(self) -> Iterator[str]:
        job, deployed = self.job, self.job.stored.deployed
        if not deployed.cause or deployed.answer is Answer.READ:
            return
        if self._is_first_deploy:
            if job.deploys:
                yield f"This counts as a first deploy, as {deployed.cause}"
        elif not self.is_enough and job.deploys:
            yield f"This deploy was forced, and may lose URLs: {deployed.cause}"
        elif not self.is_enough and job.environment.is_ci and not job.environment.is_excused:
            yield "\n".join(["A deploy of this commit would stop.", *self._explanation()])
        elif deployed.answer is Answer.OUTAGE or job.settings.must_read_the_site:
            yield f"The last deploy's record could not be read: {deployed.cause}"

    def on_unlisted(self, public: Container[str]) -> Iterator[str]:
        """Name the pages that neither the public record, git nor the lock will remember."""
        job = self.job
        if job.deploys and not (self.caught_up.has_every_url or job.environment.keeps_a_copy):
            forgotten = {url for url in self._uncommitted_urls if url not in public}
            if pages := [p for p in self.catalog.by_owner.values() if p.url in forgotten]:
                yield (
                    f"The site's record leaves out unlisted pages, so nothing remembers the URL of "
                    f"{listed(map(name_of, pages))}. Run {job.site.lock_command}, and commit "
                    f"{job.stored.file.names}."
                )

    def _explanation(self) -> Iterator[str]:
        job, answer = self.job, self.job.stored.deployed.answer
        files, is_strict = job.stored.file, job.settings.must_read_the_site
        yield f"  The last deploy's record could not be read: {job.stored.deployed.cause}"
        if not (is_strict or answer is Answer.OUTAGE):
            lacks = f"{files.name} lacks {listed(self._uncommitted_urls)}"
            yield (
                f"  The committed {lacks}."
                if self._has_lock
                else f"  No {files.name} is committed."
            )
        yield from (f"  {notice}" for notice in self.caught_up.notices)
        yield "  Any one of these is a cure:"
        if answer is Answer.OUTAGE:
            yield "  - Try again once the site answers with a sound record."
        elif answer is Answer.NO_RECORD:
            yield "  - If that address is right, and has had no record yet, set published: true."
        else:
            yield "  - Have a site that it can read: set its public URL, or published to that URL."
        if is_strict:
            yield "  - Leave out the setting published, so that the lock and git may stand in."
            return
        if answer is not Answer.OUTAGE:
            yield f"  - Commit the lock: run {job.site.lock_command}, and commit {files.names}."
        if job.sources.generator.suffixes and (
            self.caught_up.is_shallow or not job.sources.repository
        ):
            once = "Clone" if self._has_lock else "Commit the lock just once, and clone"
            yield f"  - {once} with history: fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab."
