"""The commands that edit and show the history: `move`, `retire` and `history`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from urlhygiene import urls
from urlhygiene.cli.site import surveyed
from urlhygiene.cli.terminal import say
from urlhygiene.commands.editing import Editor
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.history.model import Entry
from urlhygiene.pipeline.build import Build
from urlhygiene.redirects.rules import GONE
from urlhygiene.settings.config import config_option
from urlhygiene.site.sources import split_owner

_add_option = click.option("--add", is_flag=True, help="Accept a URL that the history lacks.")


@click.command()
@click.argument("old")
@click.argument("new")
@_add_option
@config_option
def move(old: str, new: str, add: bool, config: Path | None) -> None:
    """Redirect OLD, and its page's earlier URLs, to NEW.

    OLD is a URL, a vanished source or a folder. NEW is a page, a URL with an optional fragment,
    a folder or an external URL.
    """
    with surveyed(config) as site:
        editor = _editor(site.build, [old], add)
        editor.move(old, new)
        _save(editor, site.build)


@click.command()
@click.argument("old", nargs=-1, required=True)
@_add_option
@config_option
def retire(old: tuple[str, ...], add: bool, config: Path | None) -> None:
    """Answer 410 for OLD: a URL, a vanished source or a folder."""
    with surveyed(config) as site:
        editor = _editor(site.build, old, add)
        for each in old:
            editor.retire(each)
        _save(editor, site.build)


def _editor(build: Build, olds: Sequence[str], add: bool) -> Editor:
    """A failed build saves none of the renames that it followed. The user's word outranks them."""
    editor = Editor(build.file.history, build.plan, build.site, add)
    named = {owner for old in olds for owner in editor.owners_of(old)}
    editor.history = build.planner.tracker.apply(editor.history, but=named)
    return editor


def _save(editor: Editor, build: Build) -> None:
    changed = build.file.save(editor.history)
    for url, target in editor.done:
        say(f"  {url} -> {'410 Gone' if target == GONE else urls.decode(target)}")
    say(*(f"  {owner} has no namesake there. Move or retire it." for owner in editor.unplaced))
    say(f"Build, and commit {build.file.name}." if changed else "The history says so already.")
    raise SystemExit(bool(editor.unplaced))


@click.command("history")
@click.argument("subject", metavar="[PAGE_OR_URL]", required=False)
@config_option
def show(subject: str | None, config: Path | None) -> None:
    """Show every URL that each page has had, and what it answers now."""
    with surveyed(config) as site:
        build = site.build
    recorded = {entry.url for entry in build.file.history.entries}
    groups: dict[str, list[Entry]] = {}
    for entry in build.plan.history.entries:
        groups.setdefault(entry.owner or "(no page)", []).append(entry)
    if subject:
        groups = _about(subject, groups, build)
    for owner, entries in sorted(groups.items()):
        say(owner, *_lines(entries, recorded, build))


def _about(subject: str, groups: dict[str, list[Entry]], build: Build) -> dict[str, list[Entry]]:
    if subject.startswith("/") or urls.is_external(subject):
        key = urls.ignoring_slash(build.site.url.parse_old(subject))
        wanted = {
            o
            for o, entries in groups.items()
            if any(urls.ignoring_slash(e.url) == key for e in entries)
        }
    else:
        names = set(build.plan.catalog.readings(subject))
        names |= {step.new for step in build.plan.followed if step.old in names}
        wanted = {owner for owner in groups if names & {owner, split_owner(owner)[1]}}
    if not wanted:
        known = [*groups, *(entry.url for entry in build.plan.history.entries)]
        raise UserError(f"{subject} is not in the history.{did_you_mean(subject, known)}")
    return {owner: groups[owner] for owner in wanted}


def _lines(entries: list[Entry], recorded: set[str], build: Build) -> Iterator[str]:
    plan, width = build.plan, max(len(entry.url) for entry in entries)
    for entry in entries:
        path, query, _ = urls.split(entry.url)
        redirect = plan.redirects.match(path, query)
        if redirect and (redirect.old == entry.url or path not in plan.catalog.file_at):
            answer = f"301 to {redirect.target}" if redirect.target else "410 gone"
        else:
            answer = "live" if path in plan.catalog.file_at and not query else "LOST"
        notes = {
            "first": plan.history.firsts.get(entry.owner) == entry.url,
            "alias": entry.alias,
            "not yet recorded": entry.url not in recorded,
        }
        noted = ", ".join(note for note, applies in notes.items() if applies)
        yield f"  {entry.url:{width}}  {answer}{f'  ({noted})' if noted else ''}"
