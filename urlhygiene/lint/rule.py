"""What a rule is."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.site.model import Problem, Severity
from urlhygiene.support.schema import Group

Level = Literal["error", "warning", "info", "off"]
Threshold = Annotated[int, Meta(ge=1)]


class Options(Group, frozen=True):
    """The settings of one rule."""

    severity: Level | bool = True
    """YAML reads a bare `off` as false. True leaves the rule's own severity."""
    ignore: tuple[str, ...] = ()


class Rule(Struct, frozen=True):
    id: str
    severity: Severity
    summary: str
    why: str
    """The harm that it guards against."""
    check: Callable[[BuiltSite, Any], Iterable[Problem]] | None = None
    """None if the build finds all of this rule's problems on its way."""
    options: type[Options] = Options
    acceptable: bool = True
    """Whether a baseline or a page's front matter may silence it."""
    is_style: bool = False
    """Whether it judges only the form of a URL, on which sites may differ."""

    def configured(self, rules: object) -> Any:
        """Return the rule's options under the `rules` setting, or None if it is off."""
        setting = getattr(rules, self.id.replace("-", "_"))
        options = setting if isinstance(setting, Options) else self.options(severity=setting)
        return None if options.severity in (False, "off") else options
