"""Makes the commands in a build's messages work on a laptop, as they are printed."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from urlhygiene.settings.config import GENERATORS, OWN_FILE, find_config
from urlhygiene.site.model import Site
from urlhygiene.support.wording import command

_VERB = (
    r"urlhygiene (?:move|retire|forget|lock|recover|baseline|pin|check"
    r"|apply|history|suggest|import)\b"
)
_COMMAND = re.compile(rf"(?<=`){_VERB}[^`\n]*|(?<!`){_VERB}.*")


class CommandForm(NamedTuple):
    """What a command needs in order to see the same site as the build."""

    version: str = ""
    config: str = ""
    arguments: tuple[str, ...] = ()
    """Those that name a built folder."""
    lister: tuple[str, ...] = ("check",)
    """The command that finds the same faults, and can list them all."""

    @classmethod
    def of(cls, site: Site) -> "CommandForm":
        lister = ("apply" if site.arguments else "check",)
        return cls(site.version, unusual_config(site.config), site.arguments, lister)

    def applied(self, text: str) -> str:
        def complete(found: re.Match[str]) -> str:
            version = f"MIKE_DOCS_VERSION={shlex.quote(self.version)} " if self.version else ""
            is_needed = self.config and " -f " not in found[0]
            return version + found[0] + (f" -f {shlex.quote(self.config)}" if is_needed else "")

        see_all = command(*self.lister, *self.arguments, "--all")
        text = text.replace("urlhygiene check --all", see_all)
        text = text.replace("urlhygiene baseline", command("baseline", *self.arguments))
        return _COMMAND.sub(complete, text)


def unusual_config(path: Path | None) -> str:
    """Name a config from the current folder, unless commands find it unasked."""
    name = Path(os.path.relpath(path)).as_posix() if path else ""
    is_found = name == OWN_FILE or find_config(None, *GENERATORS) == Path(name).absolute()
    return "" if is_found else name
