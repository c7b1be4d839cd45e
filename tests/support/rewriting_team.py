"""A team that also writes a page anew as it renames it, so that only its word can follow that."""

from support.shallow_team import ShallowTeam
from support.team import Team
from support.visitor import marker_in
from support.web_team import WebTeam
from support.writer import MARKER


class RewritingTeam(Team):
    rewritten = None
    """The marker of the page that was just written anew."""

    def settle(self):
        site = super().settle()
        self.rewritten = None
        return site

    def page_meant(self, url):
        holders = {*self.oracle.owners.get(url, ()), *self.oracle.backlog.holders(url)[-1:]}
        meant = super().page_meant(url)
        return self.rewritten if self.rewritten in holders or meant is None else meant

    def rename(self):
        for old, new in zip(self.some(1), self.some(1, free=True), strict=False):
            marker = self.rewritten = marker_in(self.remove(old))
            self.put(new, MARKER.sub(marker, self.new_text(self.paragraphs())))


class ShallowRewritingTeam(RewritingTeam, ShallowTeam):
    pass


class WebRewritingTeam(RewritingTeam, WebTeam):
    pass
