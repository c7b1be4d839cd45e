"""The `redirects` setting, read into rules."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.record.spelling import read_owner
from urlhygiene.record.targets import GONE, ExternalTarget, PageTarget, Target, UrlTarget, target_at
from urlhygiene.site.sources import clean_name
from urlhygiene.urls import SiteUrl

OUR_SETTING = "redirects"


class RedirectRule(NamedTuple):
    old: str
    target: Target
    tree: bool = False
    """`old` is a folder, and the rule covers all below it."""
    keep_tail: bool = False
    """`target` is a folder too, and the rest of the path carries over."""
    origin: str = OUR_SETTING
    """The setting that it comes from."""
    anchor: str = ""
    """With one, the rule is for that section of the page at `old`, and not for the page."""

    @property
    def new_folder(self) -> str:
        """The URL of the folder that a tree moves to."""
        assert isinstance(self.target, UrlTarget | ExternalTarget)
        return self.target.url


def read_rules(setting: Mapping[str, str | int], site: SiteUrl) -> Iterator[RedirectRule]:
    for old, new in setting.items():
        with located(f"redirects: {old[:80]!r}"):
            yield read_rule(old, str(new), site)


def read_rule(old: str, new: str, site: SiteUrl) -> RedirectRule:
    old, new = old.strip(), new.strip()
    tree, keep_tail = old.endswith("/*"), new.endswith("/*")
    if keep_tail and not tree:
        raise UserError("only a tree can move to a tree. End both sides with /*.")
    target = read_target(new.removesuffix("*") if keep_tail else new, site)
    if keep_tail and not _is_folder(target):
        raise UserError("a tree moves to a URL that ends in /*, such as /v2/*.")
    url = site.parse_old(old.removesuffix("*") if tree else old)
    return RedirectRule(url, target, tree, keep_tail, anchor=urls.split(site.parse_anchor(old))[2])


def _is_folder(target: Target) -> bool:
    url = target.url if isinstance(target, UrlTarget | ExternalTarget) else ""
    return url.endswith("/") and url == urls.split(url)[0]


def read_target(typed: str, site: SiteUrl) -> Target:
    """What a user typed: `gone`, a URL of this site or of another, or a source file."""
    if typed.lower() in ("gone", "410"):
        return GONE
    if not typed or typed.startswith("/") or urls.has_scheme(typed):
        return target_at(site.parse_target(typed))
    name, _, fragment = typed.partition("#")
    urls.check_path(name.lstrip("./\\") + fragment, typed)
    return PageTarget(read_owner(clean_name(name)), urls.respell(fragment))
