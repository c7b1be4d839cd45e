"""What `init` is going to do. Working it out writes nothing."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import urlhygiene
from urlhygiene.adopting import mkdocs_config, pelican_config
from urlhygiene.adopting.configs import enable
from urlhygiene.adopting.text_file import CannotEditError, FileEdit, TextFile
from urlhygiene.commands.dry_run import generator_config
from urlhygiene.errors import located
from urlhygiene.folder import zensical
from urlhygiene.lint import baseline
from urlhygiene.record.store import RecordFiles, snapshot_name
from urlhygiene.settings import mkdocs_yaml
from urlhygiene.settings.config import (
    GENERATORS,
    OWN_FILE,
    Config,
    find_config,
    load_config,
    python_settings,
)
from urlhygiene.support import files, marked_block
from urlhygiene.support.git import Repository
from urlhygiene.support.git_process import folders_up, nearest_file

_LISTS = {
    "_redirects": r"^\s*/",
    "netlify.toml": r"\[\[\s*redirects\s*]]",
    "vercel.json": r'"redirects"',
    "firebase.json": r'"redirects"',
    ".gitbook.yaml": r"^redirects:",
    "redirects.txt": r"\.(?:rst|md)\b",
    ".htaccess": r"^\s*Redirect",
    "htaccess": r"^\s*Redirect",
    "redirects.map": r"/",
    "redirects.csv": r"/",
}
"""The usual names of redirect lists, each with a pattern that finds a redirect in it."""
_BUILD_KEY = re.compile(r"""^\s*(base|command)\s*=\s*["'](.*?)["']\s*(?:#.*)?$""", re.MULTILINE)
_PLUGIN_FOLDER = "plugins/netlify"


class BuiltFolder(NamedTuple):
    """The output of a generator that has no plugin of ours."""

    path: Path
    site_url: str | None = None
    is_from_zensical: bool = False


class Proposal(NamedTuple):
    config: Config
    configs: Sequence[Path]
    """The site's config files. The last is the one to publish with."""
    changes: Sequence[FileEdit]
    is_recorded: bool
    """Whether the site has a lock already, which is then left as it is."""
    redirect_lists: Sequence[Path]
    has_git: bool
    """Whether git can tell of old URLs."""
    may_have_deployed: bool
    """Whether the config names us already, so that the live site may have a record."""
    built: BuiltFolder | None = None

    @property
    def is_adopted(self) -> bool:
        """Whether an earlier `init` got to its end."""
        return self.is_recorded and (self.config.root / baseline.FILE).exists()


def propose(given: Path | None, folder: Path | None, site_url: str | None) -> Proposal:
    """Plan the adoption. With a `folder`, or for Zensical, `apply` will keep the site."""
    path = find_config(given, OWN_FILE, *GENERATORS) or Path.cwd() / OWN_FILE
    built = BuiltFolder(folder, site_url) if folder else None
    if path.suffix != ".py" and zensical.builds(site := load_config(given)):
        built = BuiltFolder(folder or site.root / site.site_dir, site_url, is_from_zensical=True)
    if built is None:
        path = generator_config(given)
    elif path.suffix not in (".yml", ".yaml"):  # `apply` reads a `mkdocs.yml`, or our own file
        path = path.with_name(OWN_FILE)
    config, is_pelican = load_config(path), path.suffix == ".py"
    root, settings = config.root, config.settings
    is_recorded = any(
        each.record.is_built for each in RecordFiles(root, settings.history).versions.values()
    )
    ignored = [f"{o.dir}/" for host, o in settings.host_options.items() if host.has_own_folder]
    names, repository = (settings.history, snapshot_name(settings.history)), Repository.around(root)
    if repository:  # a line such as `*.lock` would keep every decision on this machine
        ignored += (f"!{name}" for name in repository.ignored([*names, baseline.FILE]))
    unions = [f"{name} merge=union" for name in names]
    changes = [
        *enable(path, is_adopted=is_recorded),
        *_with_lines(root / ".gitignore", ignored),
        *_with_lines(root / ".gitattributes", unions),
        *_for_netlify(root),
    ]
    configs = pelican_config.with_siblings(path) if is_pelican else [path]
    lists = [] if is_recorded else list(_redirect_lists(config, built))
    lists = [each for each in lists if each.name != "netlify.toml" or _netlify_toml(root)]
    is_named = any("urlhygiene" in files.read_if_present(each).lower() for each in configs)
    has_git = bool(repository) and (built is None or built.is_from_zensical)
    return Proposal(config, configs, changes, is_recorded, lists, has_git, is_named, built)


def _with_lines(path: Path, lines: Sequence[str]) -> Iterator[FileEdit]:
    file = TextFile(path)
    present = {" ".join(line.split()).strip("/") for line in file.text.splitlines()}
    if missing := [line for line in lines if line.strip("/") not in present]:
        yield file.append("\n".join(missing))


def _netlify_toml(root: Path) -> Path | None:
    """Find the nearest, unless it builds another folder with a command that never names ours."""
    path = nearest_file(root, "netlify.toml")
    keys = dict(_BUILD_KEY.findall(files.read_if_present(path))[::-1])
    base = path.parent / keys.get("base", "").strip("/") if path else root
    is_related = root.is_relative_to(base) or base.is_relative_to(root)
    return path if is_related or f"/{root.name}" in keys.get("command", "") else None


def _for_netlify(root: Path) -> Iterator[FileEdit]:
    if (path := _netlify_toml(root)) is None:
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


def _redirect_lists(config: Config, built: BuiltFolder | None) -> Iterator[Path]:
    path, content = config.path, config.root / config.docs_dir
    if built:  # the generator's own redirects are pages there
        yield from _lists_in([*folders_up(config.root), built.path, content])
        return
    if config.mkdocs_file:
        if mkdocs_yaml.plugins(mkdocs_yaml.load(path)).get("redirects"):
            yield from mkdocs_config.files_with_redirects(path) or [path]
    else:
        with located(path.name):
            content = config.root / str(python_settings(path).get("PATH") or "content")
    below = (each for each in content.glob("*") if each.is_dir()) if content != config.root else ()
    yield from _lists_in([*folders_up(config.root), content, *sorted(below)])


def _lists_in(folders: Sequence[Path]) -> Iterator[Path]:
    for folder in dict.fromkeys(folders):
        for name, sign in _LISTS.items():
            text = marked_block.strip(files.read_if_present(folder / name))
            if re.search(sign, text, re.MULTILINE | re.IGNORECASE):
                yield folder / name
