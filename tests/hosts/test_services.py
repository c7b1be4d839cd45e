"""What Netlify, GitLab Pages and Read the Docs do in ways of their own."""

import pytest
from support.host_files import deploy, entry
from support.servers import Netlify
from support.sites import URL

HOSTS = ["netlify", "html"]


def test_netlify_redirects_the_lower_case_url_that_it_gave_out(tmp_path):
    entries = [entry("/DataModel/", "p0"), entry("/Live/", "p0"), entry("/Both/", "p0")]
    deploy(tmp_path, ["/new/", "/live/"], [*entries, entry("/both/", "p1")], hosts=HOSTS)
    netlify = Netlify(tmp_path / "site")
    assert netlify.get("/datamodel/") == netlify.get("/DataModel/") == (301, "/new/")
    assert netlify.get("/live/") == (200, None)
    assert netlify.get("/both/") == (301, "/live/")


def test_netlify_behind_a_proxy_never_sees_the_sub_path(tmp_path):
    entries = [entry("/old/", "p0"), entry("/New/", "p0"), entry("/docs/new/", "p1")]
    rules = {"/v1/*": "/v2/*"}
    deploy(tmp_path, ["/new/", "/v2/a/"], entries, hosts=HOSTS, base="/docs", rules=rules)
    proxied, direct = Netlify(tmp_path / "site"), Netlify(tmp_path / "site", "/docs")
    assert proxied.get("/old/") == direct.get("/docs/old/") == (301, "/docs/new/")
    assert proxied.get("/v1/b.png") == (301, "/docs/v2/b.png")
    assert proxied.get("/new/") == direct.get("/docs/new/") == (200, None)


@pytest.mark.parametrize(("hosts", "names"), [(HOSTS, []), (["html"], ["a#b", "c?d"])])
def test_no_file_has_a_name_that_netlify_refuses(tmp_path, hosts, names):
    deploy(tmp_path, ["/new/"], [entry("/a%23b/", "p0"), entry("/c%3Fd/", "p0")], hosts=hosts)
    assert sorted(path.name for path in (tmp_path / "site").glob("*[#?]*")) == names


@pytest.mark.parametrize("base", ["", "/docs"])
def test_links_that_netlify_serves_are_not_broken(mkdocs, base):
    mkdocs.configure(url=f"{URL}{base}/")
    mkdocs.write(
        "netlify.toml",
        f"""
        [[redirects]]
        from = "{base}/api/*"
        to = "https://api.example/:splat"
        status = 200
        [[redirects]]
        from = "{URL}/chat"
        to = "https://chat.example/"
        [[redirects]]
        from = "/docs/*"
        to = "/:splat"
        status = 200
        [[edge_functions]]
        path = "/geo"
        """,
    )
    paths = ("api/users", "chat", "geo", ".netlify/functions/hello", "nothing/")
    mkdocs.page("index.md", body=" ".join(f'<a href="{base}/{path}">x</a>' for path in paths))
    [broken] = [each for each in mkdocs.findings() if each["rule"] == "link-broken"]
    assert "/nothing/" in broken["message"]


@pytest.mark.parametrize("version", [None, "latest", "stable"])
def test_read_the_docs_gives_each_version_the_same_verdict(mkdocs, version):
    host = "https://project.example"
    mkdocs.configure(url=None)
    site_url = f"site_url: !ENV [READTHEDOCS_CANONICAL_URL, '{host}/en/latest/']\n"
    mkdocs.write("mkdocs.yml", mkdocs.read("mkdocs.yml") + site_url)
    links = f"[Beta]({host}/en/stable/beta)" + f" [New]({host}/en/latest/new/)" * bool(version)
    mkdocs.page("index.md", body=links)
    env = {
        "READTHEDOCS": "True",
        "URLHYGIENE_DEPLOY": "force",
        "READTHEDOCS_CANONICAL_URL": f"{host}/en/{version}/",
    }
    mkdocs.build(env=env if version else {})
    mkdocs.page("index.md", body='<a href="beta/">Beta</a>')
    assert "link-broken" in mkdocs.build(env=env if version else {}, code=1)


def test_one_bad_table_in_netlify_toml_does_not_hide_the_others(mkdocs):
    mkdocs.write(
        "netlify.toml",
        """
        [[redirects]]
        from = "/bad"
        status = "permanent"
        [[redirects]]
        origin = "/chat"
        destination = "https://chat.example/"
        """,
    )
    mkdocs.page("index.md", body='<a href="/chat">x</a> <a href="/bad">y</a>')
    [broken] = [each for each in mkdocs.findings() if each["rule"] == "link-broken"]
    assert "/bad" in broken["message"]
