"""A team that also writes a page anew as it renames it, so that only its word can follow that."""

from support.shallow_team import ShallowTeam
from support.team import Team
from support.visitor import marker_in
from support.web_team import WebTeam
from support.writer import MARKER


class RewritingTeam(Team):
    def rename(self):
        for old, new in zip(self.some(1), self.some(1, free=True), strict=False):
            marker = marker_in(self.remove(old))
            self.put(new, MARKER.sub(marker, self.new_text(self.paragraphs())))


class ShallowRewritingTeam(RewritingTeam, ShallowTeam):
    pass


class WebRewritingTeam(RewritingTeam, WebTeam):
    pass
