"""`move`, `retire` and `import` for an old URL with a fragment."""

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.record import editing
from urlhygiene.record.model import Record
from urlhygiene.record.spelling import read_owner
from urlhygiene.record.targets import GONE, Anchor, Target, target_at


def named(typed: str, site: DryRun) -> Anchor | None:
    """The anchor that `/page/#id` or `page.md#id` means. None for anything else."""
    name, _, fragment = typed.partition("#")
    if not fragment:
        return None
    if urls.is_url(name):
        return Anchor(site.address.parse_anchor(typed))
    page = site.plan.catalog.page_named(owner := read_owner(name))
    url = page.url if page else site.plan.record.latest(owner)
    url = url or site.job.stored.record.latest(owner)  # its file has just been deleted
    return Anchor(site.address.parse_anchor(f"{url}#{fragment}")) if url else None


def same_lines(anchor: Anchor, record: Record, site: DryRun) -> list[str]:
    """The URLs of its lines, which may name its page by an earlier URL. Else its own."""
    resolver = site.plan.anchor_resolver
    spot = resolver.spot(anchor)
    same = (each.url for each in record.anchors if spot and resolver.spot(each) == spot)
    return sorted(same) or [anchor.url]


def refusal(anchor: Anchor, site: DryRun) -> str:
    """Why it cannot be sent anywhere, if it cannot."""
    is_on_its_page = site.plan.catalog.find(anchor.page_url)
    spot = site.plan.anchor_resolver.spot(anchor)
    is_live = is_on_its_page and spot and site.plan.anchor_resolver.is_live(spot)
    return "is still on its page, and a live id always wins" if is_live else ""


def send(anchor: Anchor, target: Target, record: Record, site: DryRun, *, add: bool) -> Record:
    if why := refusal(anchor, site):
        raise UserError(f"{anchor.url} {why}. Rename or remove that heading first.")
    url, plan = anchor.page_url, site.plan
    if not (add or plan.anchor_resolver.spot(anchor) or url in plan.record.urls):
        hint = did_you_mean(url, plan.record.urls)
        raise UserError(f"{url} is not in the history.{hint} To add a URL, pass --add.")
    end = plan.anchor_resolver.landing(target)
    stored = target_at(end) if end else GONE
    return editing.send_urls(record, dict.fromkeys(same_lines(anchor, record, site), stored))
