"""Opens the site that a command is about."""

from contextlib import AbstractContextManager
from pathlib import Path

from urlhygiene.build.dry_run import PLAN_ONLY, DryRun, Needs
from urlhygiene.cli.terminal import status
from urlhygiene.commands.dry_run import dry_run
from urlhygiene.folder.lock_alone import UserDecision


def opened(
    config: Path | None, needs: Needs = PLAN_ONLY, *, decision: UserDecision | None = None
) -> AbstractContextManager[DryRun]:
    status("Building the site..." if needs.render else "Reading the site...")
    return dry_run(config, needs, decision=decision)
