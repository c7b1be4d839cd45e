"""Small sites for `apply`, built by Zensical, Sphinx and Hugo, or written as plain HTML."""

import json
import shutil

import markdown
import yaml

from support.sites import URL, Site, prose, run
from support.tools import NODE_FOLDER, beside_other_generators, node, program


class BuiltSite(Site):
    """A page called `name` is at `at(name)`."""

    suffix = ".md"

    def at(self, name):
        return f"/{name}/"

    def text(self, title, sections):
        return f"# {title}\n\n" + "".join(f"## {h}\n\n{body}\n\n" for h, body in sections.items())

    def put(self, name, title, sections=None):
        sections = sections or {"Usage": prose(name)}
        self.write(f"{self.content}/{name}{self.suffix}", self.text(title, sections))

    def delete(self, name):
        self.source(name + self.suffix).unlink()

    def apply(self, *arguments, **options):
        return self.cli("apply", self.output_name, *arguments, **options)

    def build(self, *arguments, clean=True, **options):
        if clean:
            shutil.rmtree(self.output, ignore_errors=True)
        self.generate()
        return self.apply(*arguments, **options)

    def files(self):
        return {path: (data, path.stat().st_mtime_ns) for path, data in self.snapshot().items()}


class Zensical(BuiltSite):
    content, output_name = "docs", "site"

    def __init__(self, root):
        super().__init__(root)
        self.configure()
        if not self.source("index.md").exists():
            self.write("docs/index.md", "# Home\n")

    def configure(self, settings=None, plugins=(), **config):
        plugins = [{"urlhygiene": settings or {}}, *plugins]
        data = {"site_name": "Site", "site_url": URL, "plugins": plugins, **config}
        self.write("mkdocs.yml", yaml.safe_dump(data))

    def generate(self):
        run(beside_other_generators("zensical"), "build", "--clean", cwd=self.root)


class Sphinx(BuiltSite):
    content, output_name, suffix = "source", "_build", ".rst"
    builder = "html"

    def __init__(self, root):
        super().__init__(root)
        self.write("source/conf.py", f"html_baseurl = '{URL}/'\n")
        self.write("source/index.rst", "Home\n====\n\n.. toctree::\n   :glob:\n\n   *\n")

    def at(self, name):
        return f"/{name}.html"

    def text(self, title, sections):
        parts = (f"{heading}\n{'-' * 40}\n\n{body}\n\n" for heading, body in sections.items())
        return f"{title}\n{'=' * 40}\n\n{''.join(parts)}"

    def generate(self):
        sphinx = beside_other_generators("sphinx-build")
        run(sphinx, "-q", "-b", self.builder, "source", "_build", cwd=self.root)


class Hugo(BuiltSite):
    content, output_name = "content", "public"

    def __init__(self, root):
        super().__init__(root)
        self.write("config.toml", f"baseURL = '{URL}/'\ntitle = 'Site'\npaginate = 2\n")
        head = "<!doctype html><html><head>{{ hugo.Generator }}<title>{{ .Title }}</title></head>"
        page = head + "<body><nav><a href='/'>Home</a></nav><main><h1>{{ .Title }}</h1>%s</main>"
        entry = "<p><a href='{{ .RelPermalink }}'>{{ .Title }}</a></p>"
        self.write("layouts/_default/single.html", page % "{{ .Content }}")
        self.write(
            "layouts/_default/list.html",
            page % f"{{{{ range .Paginator.Pages }}}}{entry}{{{{ end }}}}",
        )

    def text(self, title, sections, **fields):
        body = super().text(title, sections).partition("\n")[2]
        return f"---\n{yaml.safe_dump({'title': title, **fields})}---\n{body}"

    def generate(self):
        run(program("hugo"), "--quiet", "--cacheDir", self.root / ".cache", cwd=self.root)


class VitePress(BuiltSite):
    content, output_name = "docs", "public"

    def __init__(self, root):
        super().__init__(root)
        nav = [{"text": name.title(), "link": f"/{name}"} for name in ("about", "other")]
        config = {"outDir": "../public", "cacheDir": "../.cache", "themeConfig": {"nav": nav}}
        self.write("docs/.vitepress/config.mjs", f"export default {json.dumps(config)}")
        (root / "node_modules").symlink_to(NODE_FOLDER / "node_modules")

    def generate(self):
        run(node(), "node_modules/vitepress/bin/vitepress.js", "build", "docs", cwd=self.root)

    def apply(self, *arguments, **options):
        return super().apply("--site-url", URL, *arguments, **options)


class Html(BuiltSite):
    """Its sources are the pages themselves."""

    content, output_name, suffix = "pages", "public", "/index.html"

    def __init__(self, root):
        super().__init__(root)
        self.write("pages/index.html", self.text("Home", {}))

    def text(self, title, sections, head="", top=""):
        parts = (
            f'<h2 id="{h.lower().replace(" ", "-")}">{h}</h2><p>{b}</p>'
            for h, b in sections.items()
        )
        main = f"<main>{top}<h1>{title}</h1>{''.join(parts)}</main>"
        return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{main}</body>"

    def delete(self, name):
        shutil.rmtree(self.source(name))

    def generate(self):
        shutil.copytree(self.root / "pages", self.output, dirs_exist_ok=True)

    def apply(self, *arguments, **options):
        return super().apply("--site-url", URL, *arguments, **options)


class Rendered(Html):
    """Takes Markdown sources as the plugins' sites do, and links to each from its home page."""

    content, generator = "sources", "none"

    def __init__(self, root):
        Site.__init__(self, root)
        self.defaults = {}
        self.write(".gitignore", "public/\nnginx-redirects/\n")

    def configure(self, settings=None, **_):
        self.write("urlhygiene.yml", yaml.safe_dump(settings or {}))

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        super().commit()

    def generate(self):
        shutil.copytree(self.source(""), self.output, ignore=shutil.ignore_patterns("*.md"))
        links = []
        for path in sorted(self.source("").rglob("*.md")):
            head, _, body = path.read_text().removeprefix("---").rpartition("---\n")
            fields = yaml.safe_load(head) or {}
            name = path.relative_to(self.source("")).as_posix().removesuffix(".md")
            folder = fields.get("slug") or name.removesuffix("/index")
            robots = '<meta name="robots" content="noindex">' if fields.get("noindex") else ""
            html = markdown.markdown(body, extensions=["toc"])
            page = self.text(fields.get("title", ""), {}, robots).replace(
                "</main>", html + "</main>"
            )
            self.write(f"public/{folder}/index.html", page.encode())
            if not (robots or fields.get("status") == "hidden"):
                links.append(f'<a href="/{folder}/">{folder}</a>')
        self.write("public/index.html", self.text("Home", {}, top="".join(links)))
