"""Links to the site from files that are none of its pages."""

import pytest
from support.sections import text
from support.sites import URL

FINE = [
    '"{0}/guide/"',
    "See {0}/guide/#install.",
    "({0}/guide/), and <{0}/guide>",
    '"{0}/guide/\\nNext line"',
    "**{0}/latest/guide/#install**",
    "{0}/stable/guide/?utm_source=cli",
    "{0}/1.2/older-page/",
    'format!("{0}/rules/{{name}}")',
    '"{0}/rules/%s" % name',
    '"{0}/guide/#" + anchor',
    '"{0}/rules/rule-" + name',
    "_See {0}/guide/#install_ or _{0}/guide/._",
    "~~{0}/guide/~~ 详见{0}/guide/了解更多。",
    '"{0}/rules/rule-".format(name)',
    "`{0}/rules/${{name}}`",
    "{0}/rules/<name>",
    'BASE = "{0}/rules/"',
    "“{0}/guide/” {0}/guide/—see 详见{0}/guide/。然后（{0}/guide/）",
    "<!--{0}/guide/--> curl {0}/guide/;echo {0}/guide/&&echo {0}/guide/&nbsp;x",
    'Sprintf("{0}/errors/E%04d/", x) concat!("{0}/errors/", name)',
    "BASE={0}/rules/\ncurl {0}/rules/`cat name`/",
    '("see {0}/gui"\n    f"de/")',
    'r"{0}/rules/(\\w+)/"',
    "{0}.evil.example/none/ https://other.example/none/",
]


@pytest.fixture
def product(mkdocs):
    mkdocs.configure({"links_from": ["src/**/*.rs", "README.md"]})
    mkdocs.page("old.md", body=text(Setup="s", Usage="u"))
    mkdocs.page("rules/one.md")
    mkdocs.write("README.md", "")
    mkdocs.write("src/lib.rs", "")
    mkdocs.publish()
    mkdocs.source("old.md").unlink()
    mkdocs.page("guide.md", body=text(Install="s", Usage="u"))
    return mkdocs


def test_what_works_or_is_completed_at_run_time_is_no_finding(product):
    product.write("src/a/main.rs", "\n".join(each.format(URL) for each in FINE))
    assert "no findings" in product.build()


def test_dead_and_old_links_are_named_with_file_and_line_and_left_alone(product):
    code = f'//\n"{URL}/gide/".to_string();\n// {URL}/latest/guide/#instal\n{URL}/stable/old/#setup'
    product.write("src/main.rs", code)
    result = product.build(code=1)
    assert f"src/main.rs:2: error [link-broken] the link {URL}/gide/ has no target" in result
    assert "Did you mean /guide/?" in result
    assert "src/main.rs:3: error [link-broken]" in result
    assert "src/main.rs:4: info [link-redirected]" in result
    assert f"Link to {URL}/stable/guide/#install" in result
    assert product.read("src/main.rs") == code
    product.cli("baseline")
    product.build()


def test_a_folder_is_read_whole_and_what_follows_a_url_may_not_complete_it(product):
    product.configure({"links_from": "src"})
    product.write("src/a/b.py", f'<p>{URL}/one/</p>\n("see {URL}/two/"\n " for more.")')
    assert product.build(code=1).text.count("[link-broken]") == 2


def test_a_link_to_read_the_docs_has_a_language_before_its_version(product):
    product.write("README.md", f"{URL}/en/latest/guide/ {URL}/en/1.0/a/\n{URL}/en/stable/none/")
    result = product.build(code=1)
    assert result.text.count("[link-broken]") == 1
    assert "README.md:2: error" in result


def test_a_glob_that_matches_nothing_is_a_warning(product):
    product.configure({"links_from": "scr/*.py"})
    assert "scr/*.py: warning [link-broken] no file matches this glob" in product.build()


def test_under_mike_a_link_to_latest_is_checked(product):
    product.configure({"links_from": "README.md"}, plugins=["mike"])
    product.write("README.md", f"{URL}/latest/guide/ {URL}/1.0/none/\n{URL}/latest/none/")
    result = product.build(env={"MIKE_DOCS_VERSION": "2.0"}, code=1)
    assert result.text.count("[link-broken]") == 1
    assert "README.md:2: error" in result


@pytest.mark.parametrize("folder", [[], ["site"]])
def test_check_takes_a_glob(product, folder):
    product.build()
    product.write("lib/x.py", f"URL = '{URL}/none/'")
    assert "lib/x.py:1: error" in product.cli("check", *folder, "--links-from", "lib/*", code=1)


def test_llms_txt_is_repaired_and_checked_with_no_setting(product):
    product.configure()
    lines = f"# Café\r\n- [A]({URL}/old/#setup): a.\r\n- [B](old/)\r\n- [C](mailto:a@b.example)\r\n"
    product.write("docs/llms.txt", lines.encode())
    assert "no findings" in product.build()
    mended = lines.replace("/old/#setup", "/guide/#install").replace("(old/)", "(/guide/)")
    assert (product.output / "llms.txt").read_bytes() == mended.encode()
    product.write("docs/llms.txt", f"- [A]({URL}/old/?tab=2#setup)")
    product.build()
    assert product.html("/llms.txt") == f"- [A]({URL}/guide/?tab=2#install)"
    product.write("docs/llms.txt", f"- [A]({URL}/none/)")
    assert "docs/llms.txt:1: error [link-broken]" in product.build(code=1)


def test_a_name_in_code_keeps_its_last_underscores(product):
    product.page("api.md", body='<p id="Client.__init__"></p><p id="Model.coef_"></p>')
    product.write("README.md", f"See {URL}/api/#Client.__init__, or {URL}/api/#Model.coef_.")
    assert "link-broken" not in product.build()


def test_a_pages_file_name_is_no_url_outside_the_site(product):
    product.page("install.md", "Installing Tools")
    product.write("README.md", f"{URL}/install/")
    assert "README.md:1: error [link-broken]" in product.build(code=1)
    product.write("dead.txt", "/install/\n")
    assert "/install/,/installing-tools/" in product.cli("suggest", "dead.txt")


def test_code_in_llms_txt_is_no_link(product):
    product.write("docs/llms.txt", "`a[b](c)`\n\n```py\nhandlers[name](request)\n```\n")
    assert "link-broken" not in product.build()
