"""What to tell the user about redirects that the site's host cannot serve."""

from collections.abc import Collection, Iterable

from urlhygiene.hosts import netlify
from urlhygiene.hosts.host import Ability, Gap, Host
from urlhygiene.hosts.providers import Provider
from urlhygiene.site.model import Problem
from urlhygiene.support.wording import command, listed


def report(
    gaps: Iterable[Gap],
    provider: Provider | None,
    hosts: Collection[Host],
    *,
    are_chosen: bool,
    has_404_script: bool,
) -> tuple[list[str], list[Problem]]:
    """Return notices and problems. A gap is a problem if the host was detected or chosen.

    Otherwise the site may well have a host with real redirects, so it is only a notice.
    """
    notices, problems = [], []
    if provider and provider.has_own_dialect and netlify.HOST in hosts:
        notices.append(
            f"{provider.name} rejects Netlify's rules. If the site is there, list {provider.host} "
            "under hosts in place of netlify."
        )
    is_known, name = are_chosen, "your host"
    if provider and (provider.is_sure or provider.has_own_dialect) and not are_chosen:
        is_known, name = True, provider.name
        hosts = [host for host in hosts if host.name == provider.host]
    for olds, why, needs, suits_404_page in gaps:
        if is_known and any({needs, Ability.PERMANENT} <= host.abilities for host in hosts):
            continue
        if suits_404_page and has_404_script:
            notices.append(
                f"A plain static host cannot serve {listed(olds)}: {why}. The 404 page redirects "
                "browsers, but no other program."
            )
        elif not is_known:
            if needs is not Ability.QUERIES:
                notices.append(f"A plain static host cannot serve {listed(olds)}: {why}.")
        else:
            message = f"{name} cannot serve {listed(olds)}: {why}."
            fix = (
                "Deploy to a host that can, and list it under hosts. Or take such a URL out of the "
                f"redirects setting, or out of the history: {command('forget', olds[0])}"
            )
            problems.append(Problem("redirect-unserved", "", message, fix, subject=why))
    return notices, problems
