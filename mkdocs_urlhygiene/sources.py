"""Where the user keeps each source. Some plugins hand MkDocs a temporary copy of them all."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from tempfile import gettempdir

from mkdocs.config.defaults import MkDocsConfig
from msgspec import Struct, field

from mkdocs_urlhygiene import neighbours
from urlhygiene.build.facade import clean_name, source_name


class SourceFolders(Struct, frozen=True):
    root: Path
    content: str
    """The user's `docs_dir`. Like all names here, it starts from the root."""
    mounted: Mapping[str, str] = field(default_factory=dict)
    """Other folders, by the place in `docs_dir` that they are copied to."""
    is_copied: bool = False

    @classmethod
    def of(cls, config: MkDocsConfig, written_docs_dir: str | None) -> "SourceFolders":
        """`written_docs_dir` is what the config said before any plugin could change it."""
        root = Path(config.config_file_path or "mkdocs.yml").absolute().parent
        built = Path(config.docs_dir).resolve()
        is_temporary = built.is_relative_to(Path(gettempdir()).resolve())
        is_copied = is_temporary and not built.is_relative_to(root.resolve())
        if not (is_copied and written_docs_dir and written_docs_dir != config.docs_dir):
            return cls(root, source_name(config.docs_dir, root))
        folders = neighbours.included_folders(config).items()
        mounted = {place: source_name(folder, root) for place, folder in folders}
        return cls(root, source_name(written_docs_dir, root), mounted, is_copied=True)

    def source(self, uri: str) -> str:
        """The user's name for the file that MkDocs knows by this `src_uri`."""
        place = max((p for p in self.mounted if uri.startswith(f"{p}/")), key=len, default=None)
        if place is None:
            return clean_name(f"{self.content}/{uri}")
        return clean_name(self.mounted[place] + uri[len(place) :])

    def uri(self, source: str) -> str | None:
        """MkDocs' `src_uri` for a source. None for a file that is in none of the folders."""
        for place, folder in (*self.mounted.items(), ("", self.content)):
            if not (name := posixpath.relpath(source, folder)).startswith("../"):
                return posixpath.join(place, name)
        return None
