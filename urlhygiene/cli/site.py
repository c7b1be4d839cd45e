"""Opens the site that a command is about."""

from contextlib import AbstractContextManager
from pathlib import Path

from urlhygiene.build.dry_run import DryRun
from urlhygiene.cli.options import named_config
from urlhygiene.cli.terminal import status
from urlhygiene.commands.dry_run import dry_run
from urlhygiene.folder.lock_alone import UserDecision


def opened(
    config: Path | None, *, render: bool = False, decision: UserDecision | None = None
) -> AbstractContextManager[DryRun]:
    status("Building the site..." if render else "Reading the site...")
    return dry_run(named_config(config), render=render, decision=decision)
