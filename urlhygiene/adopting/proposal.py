"""What `init` is going to do. Working it out writes nothing."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import urlhygiene
from urlhygiene.adopting import mkdocs_config, pelican_config
from urlhygiene.adopting.text_file import CannotEditError, FileEdit, TextFile
from urlhygiene.errors import located
from urlhygiene.lint import baseline
from urlhygiene.record.store import RecordFiles, snapshot_name
from urlhygiene.settings import mkdocs_yaml
from urlhygiene.settings.config import Config, load_config, python_settings
from urlhygiene.support import files, marked_block
from urlhygiene.support.git import Repository
from urlhygiene.support.git_process import top_of_work_tree

_LISTS = {
    "_redirects": r"^\s*/",
    "netlify.toml": r"\[\[\s*redirects\s*]]",
    "vercel.json": r'"redirects"',
    ".htaccess": r"^\s*Redirect",
    "htaccess": r"^\s*Redirect",
    "redirects.map": r"/",
    "redirects.csv": r"/",
}
"""The usual names of redirect lists, each with what shows that one holds any."""
_PLUGIN_FOLDER = "plugins/netlify"


class Proposal(NamedTuple):
    config: Config
    configs: Sequence[Path]
    """The generator's. The last is the one to publish with."""
    changes: Sequence[FileEdit]
    is_recorded: bool
    """Whether the site has a lock already, which is then left as it is."""
    lists: Sequence[Path]
    has_git: bool
    may_have_deployed: bool
    """Whether the config names us already, so that the live site may have a record."""

    @property
    def is_adopted(self) -> bool:
        """Whether an earlier `init` got to its end."""
        return self.is_recorded and (self.config.root / baseline.FILE).exists()


def propose(path: Path) -> Proposal:
    config, is_pelican = load_config(path), path.suffix == ".py"
    root, settings = config.root, config.settings
    is_recorded = any(
        each.record.is_built for each in RecordFiles(root, settings.history).versions.values()
    )
    enable = pelican_config.enable if is_pelican else mkdocs_config.enable
    ignored = [f"{o.dir}/" for host, o in settings.host_options.items() if host.has_own_folder]
    changes = [
        *enable(path, is_adopted=is_recorded),
        *_with_lines(root / ".gitignore", ignored),
        *_with_lines(
            root / ".gitattributes",
            [f"{name} merge=union" for name in (settings.history, snapshot_name(settings.history))],
        ),
        *_for_netlify(root),
    ]
    configs = pelican_config.with_siblings(path) if is_pelican else [path]
    lists = [] if is_recorded else list(_redirect_lists(path, config))
    is_named = any("urlhygiene" in files.read_if_present(each).lower() for each in configs)
    has_git = bool(Repository.around(root))
    return Proposal(config, configs, changes, is_recorded, lists, has_git, is_named)


def _with_lines(path: Path, lines: Sequence[str]) -> Iterator[FileEdit]:
    file = TextFile(path)
    present = {" ".join(line.split()).strip("/") for line in file.text.splitlines()}
    if missing := [line for line in lines if line.strip("/") not in present]:
        yield file.append("\n".join(missing))


def _folders_up(root: Path) -> list[Path]:
    top = top_of_work_tree(root) or root
    return [each for each in (root, *root.parents) if each.is_relative_to(top)]


def _for_netlify(root: Path) -> Iterator[FileEdit]:
    places = (folder / "netlify.toml" for folder in _folders_up(root))
    if (path := next(filter(Path.is_file, places), None)) is None:
        return
    file, entry = TextFile(path), f'[[plugins]]\npackage = "./{_PLUGIN_FOLDER}"'
    is_named = re.search(rf"""["'][./]*{_PLUGIN_FOLDER}/?["']""", file.text)
    try:
        data = tomllib.loads(file.text if is_named else f"{file.text}\n{entry}")
        base = str(data.get("build", {}).get("base", ""))
    except (ValueError, AttributeError):
        raise CannotEditError(path, "no table can be added at its end", entry) from None
    if not is_named:
        yield file.append(entry, after_a_blank=True)
    folder = path.parent / base.strip("/") / _PLUGIN_FOLDER
    package = Path(urlhygiene.__file__).parent
    # The wheel carries a copy. An editable install has only the original.
    ours = next(filter(Path.is_dir, [package / "netlify_plugin", package.parent / _PLUGIN_FOLDER]))
    for each in sorted(ours.iterdir()):
        if not (folder / each.name).exists():
            yield FileEdit(folder / each.name, each.read_bytes(), "")


def _redirect_lists(path: Path, config: Config) -> Iterator[Path]:
    if config.mkdocs_file:
        if mkdocs_yaml.plugins(mkdocs_yaml.load(path)).get("redirects"):
            yield path
        content = config.root / config.docs_dir
    else:
        with located(path.name):
            content = config.root / str(python_settings(path).get("PATH") or "content")
    below = (each for each in content.glob("*") if each.is_dir()) if content != config.root else ()
    for folder in dict.fromkeys([*_folders_up(config.root), content, *sorted(below)]):
        for name, sign in _LISTS.items():
            text = marked_block.strip(files.read_if_present(folder / name))
            if re.search(sign, text, re.MULTILINE | re.IGNORECASE):
                yield folder / name
