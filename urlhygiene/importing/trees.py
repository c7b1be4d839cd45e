"""Rules for all below a folder. The lock holds single URLs, so these belong in the settings."""

import json
import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.importing.spelling import Move
from urlhygiene.record.spelling import spell_target
from urlhygiene.record.targets import ExternalTarget, Gone, UrlTarget, target_at
from urlhygiene.redirects.derivation import derive
from urlhygiene.redirects.rules import RedirectRule


def implied(moves: Mapping[int, Move], site: DryRun) -> Iterator[tuple[int, RedirectRule]]:
    """Yield the prefix rules that are meant for a whole folder. Most are meant for one page.

    A tree is meant if pages lie below the target, or, where we cannot look, by a final slash.
    Removed pages are often sent to a home page, so there only a top folder counts.
    """
    live = sorted(page.url for page in site.plan.catalog.by_owner.values())
    for at, (old, target) in moves.items():
        if {"?", "#"} & set(old) or posixpath.splitext(old)[1][1:].isalpha():
            continue
        folder = old.removesuffix("/") + "/"
        if isinstance(target, Gone) and old == folder:
            yield at, RedirectRule(folder, target, tree=True)
        elif isinstance(target, UrlTarget | ExternalTarget) and not {"?", "#"} & set(target.url):
            new = target.url.removesuffix("/") + "/"
            if urls.split_origin(new)[1] == "/":
                is_meant = len(urls.segments(old)) == 1
            elif isinstance(target, ExternalTarget):
                is_meant = (old, target.url) == (folder, new)
            else:
                first = bisect_left(live, f"{new}\0")
                is_meant = any(url.startswith(new) for url in live[first : first + 1])
            if is_meant:
                yield at, RedirectRule(folder, target_at(new), tree=True, keep_tail=True)


def advise(trees: Mapping[int, RedirectRule], site: DryRun) -> Iterator[tuple[int, str]]:
    """What to do about each tree, or nothing if the settings have it already.

    A line for the settings is offered only if a build would take it.
    """
    if not trees:
        return
    plan, rules = site.plan, site.job.rules
    present = {rule.old: rule for rule in rules if rule.tree}
    new = {rule.old: rule for rule in reversed([*trees.values()]) if rule.old not in present}
    problems = derive(plan.record, plan.catalog, [*rules, *new.values()]).problems
    faults = {problem.url: problem.message.removesuffix(".") for problem in problems}
    for at, rule in trees.items():
        standing = present.get(rule.old) or new[rule.old]
        if (standing.target, standing.keep_tail) != (rule.target, rule.keep_tail):
            where = "the redirects setting" if rule.old in present else "an earlier row"
            yield at, f"it goes elsewhere in {where}; keep one of the two"
        elif rule.old in present:
            yield at, ""
        elif fault := faults.get(f"{rule.old}*"):
            yield at, f"{fault}; keep it on the host"
        else:
            ends = (f"{rule.old}*", spell_target(rule.target) + ("*" if rule.keep_tail else ""))
            line = ": ".join(json.dumps(end, ensure_ascii=False) for end in ends)
            yield at, f"add {line} to the redirects setting"
