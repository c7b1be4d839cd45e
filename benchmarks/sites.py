"""Generated sites. The same seed gives the same text on every run."""

import json
import random
import subprocess
from collections.abc import Sequence
from pathlib import Path
from time import time

URL = "https://site.example"
EVERY_FEATURE = {
    "slugs": {"headings": True, "tidy_paths": True, "with_id": True},
    "nginx": {"normalize": True},
    "robots": True,
}
_WORDS = [a + b + c for a in "bdfglmnprstv" for b in ("ar", "el", "in", "os") for c in "aeioudkt"]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def words(seed: object, count: int) -> str:
    return " ".join(random.Random(str(seed)).choices(_WORDS, k=count))


def _git(folder: Path, *arguments: str, text: str = "") -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@site.example"]
    command = ["git", "-c", "gc.auto=0", *identity, *arguments]
    subprocess.run(command, cwd=folder, input=text, text=True, check=True)


def commit(folder: Path) -> None:
    write(folder / ".gitignore", "/site\n/ours\n/plain\n/theirs\n/clone\n")
    if not (folder / ".git").exists():
        _git(folder, "init", "-q", "-b", "main")
    _git(folder, "add", "-A")
    _git(folder, "commit", "-qm", "Add")


def edit_in_commits(folder: Path, count: int) -> None:
    """Each commit adds a last paragraph to one page, or rewrites the one that it has added."""
    pages, stream = sorted(folder.glob("docs/*/*.md")), []
    for n in range(count):
        page = pages[n % len(pages)]
        text = f"{page.read_text()}\n{words((count, n), 20)}\n"
        stream += [
            f"commit refs/heads/main\ncommitter B <b@site.example> {int(time()) + n} +0000\n",
            "data 4\nEdit\n" + "from refs/heads/main^0\n" * (n == 0),
            f"M 100644 inline {page.relative_to(folder)}\ndata {len(text)}\n{text}\n",
        ]
    _git(folder, "fast-import", "--quiet", text="".join(stream))
    _git(folder, "reset", "-q", "--hard")


def _body(number: int, links: list[str]) -> str:
    sections = (
        f"## Part {at}\n\n{words((number, at), 90)} See [this]({link}).\n\n"
        f"```python\nvalue = compute({at}, name='{words(at, 1)}')\n```\n"
        for at, link in enumerate(links)
    )
    return "\n".join(sections)


def material(folder: Path, pages: int) -> None:
    """Titled pages in sections of 25, with the whole navigation on each."""

    def name(number: int) -> str:
        return f"section-{number % pages // 25}/page-{number % pages}.md"

    write(folder / "docs/index.md", "# Home\n")
    for n in range(pages):
        links = [f"../{name(n * 7 + at)}#part-{at}" for at in range(12)]
        write(
            folder / "docs" / name(n), f"---\ntitle: The {words(n, 4)} {n}\n---\n{_body(n, links)}"
        )
    commit(folder)


def mkdocs_config(folder: Path, name: str, *plugins: object) -> str:
    config = {
        "site_name": "Benchmark",
        "site_url": URL,
        "site_dir": name,
        "theme": {"name": "material", "font": False},
        "markdown_extensions": ["pymdownx.superfences", {"toc": {"permalink": True}}],
        "plugins": ["search", *plugins],
    }
    write(folder / f"{name}.yml", json.dumps(config))
    return f"{name}.yml"


def blog(folder: Path, posts: int) -> None:
    for n in range(posts):
        links = [f"{{filename}}post-{(n * 7 + at) % posts}.md" for at in range(3)]
        header = (
            f"Title: The {words(n, 3)} {n}\nDate: {2010 + n % 15}-{n % 12 + 1:02}-{n % 28 + 1:02}\n"
            f"Category: topic-{n % 10}-c\nTags: tag-{n % 50}-a, label-{n % 37}-b, "
            f"note-{n % 23}-d\n"
        )
        write(folder / f"content/post-{n}.md", f"{header}\n{_body(n, links)}")
    commit(folder)


def pelican_config(folder: Path, name: str, plugins: Sequence[str]) -> str:
    config = {
        "PATH": "content",
        "OUTPUT_PATH": name,
        "SITEURL": URL,
        "THEME": "notmyidea",
        "AUTHOR": "Staff",
        "TIMEZONE": "UTC",
        "DEFAULT_PAGINATION": 10,
        "PLUGINS": plugins,
        "URLHYGIENE": EVERY_FEATURE,
        "SEO_REPORT": True,
        "SEO_ENHANCER": True,
    }
    write(folder / f"{name}.py", "".join(f"{key} = {value!r}\n" for key, value in config.items()))
    return f"{name}.py"


def small_pages(folder: Path, pages: int) -> None:
    for n in range(pages):
        links = "".join(
            f'<a href="../topic-{(n * 7 + at) % pages}/#main">x</a>' for at in range(10)
        )
        head = f'<title>Topic {n}</title><link rel="canonical" href="{URL}/topic-{n}/">'
        text = f'<head>{head}</head><body><p id="main">{words(n, 100)}</p>{links}</body>'
        write(folder / f"topic-{n}/index.html", text)


def built_pages(folder: Path, pages: int, renamed: int = 0) -> None:
    """Pages of 400 words in four sections, with a menu of 50 links, as any generator makes them."""

    def url(number: int) -> str:
        number %= pages
        return f"/part-{number // 50}/{'new' if number < renamed else 'topic'}-{number}/"

    for n in range(pages):
        menu = "".join(f'<li><a href="{url(n // 50 * 50 + k)}">Topic</a></li>' for k in range(50))
        sections = "".join(
            f'<h2 id="step-{at}">Step {at}</h2><p>{words((n, at), 90 if n < renamed else 100)} '
            f'<a href="{url(n * 7 + at)}#step-{at}">See <code>this</code></a>.</p>'
            for at in range(4)
        )
        head = f'<title>Topic {n}</title><link rel="canonical" href="{URL}{url(n)}">'
        body = f"<nav><ul>{menu}</ul></nav><main><h1>Topic {n}</h1>{sections}</main>"
        write(folder / url(n)[1:] / "index.html", f"<head>{head}</head><body>{body}</body>")


def moved_files(folder: Path, pages: int) -> None:
    """Each file is renamed, retitled and added to, so that only its text can identify it."""
    lines = ["# urlhygiene history, format 1"]
    for n in range(pages):
        write(
            folder / f"docs/old-{n}.md", f"# Old {n}\n\n{words('shared', 100)}\n\n{words(n, 200)}"
        )
        lines.append(f"/old-{n}/ docs/old-{n}.md first")
    write(folder / "urls.lock", "\n".join(lines))
    write(folder / "mkdocs.yml", "site_name: Benchmark\nplugins: [urlhygiene]\n")
    commit(folder)
    for n in range(pages):
        (folder / f"docs/old-{n}.md").unlink()
        text = f"# New {n} page\n\n{words('shared', 100)}\n\n{words(n, 200)} {words(-n - 1, 30)}"
        write(folder / f"docs/new-{n}.md", text)


def titled_pages(docs: Path, size: int, is_changed: bool) -> None:
    for n in range(size):
        title = f"{'New' if is_changed else 'Old'} {words(n, 2)} {n}"
        write(docs / f"part-{n // 50}/{n}.md", f"---\ntitle: {title}\n---\n{words(n, 100)}\n")


def many_sections(docs: Path, size: int, is_changed: bool) -> None:
    sections = (f"## {words((n, is_changed), 3)}\n\n{words(n, 30)}\n\n" for n in range(size))
    write(docs / "index.md", f"# Home\n\n{''.join(sections)}")


def many_files(docs: Path, size: int, is_changed: bool) -> None:
    write(docs / "index.md", "# Home\n")
    if is_changed:
        (docs / "old").rename(docs / "new")
    for n in range(0 if is_changed else size):
        write(docs / f"old/{n}.pdf", words(n, 20))
