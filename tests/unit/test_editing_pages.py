from urlhygiene.output.documents import read_documents
from urlhygiene.output.editing import Instructions, edit_pages
from urlhygiene.output.links import Router
from urlhygiene.redirects.model import Redirect, Redirects
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.files import Folder
from urlhygiene.urls import SiteUrl


def test_only_a_page_that_needs_an_edit_is_opened_again(folder):
    folder.write("stale.html", '<a href="old.html#x">')
    fine = folder.write("new.html", '<a href="stale.html">')
    output, catalog = Folder(folder.root), Catalog([], ["stale.html", "new.html"])
    documents = read_documents(catalog, output)
    fine.unlink()
    redirects = Redirects([Redirect("/old.html", "/new.html", paths=("/old.html",))])
    router = Router(SiteUrl(), catalog, redirects, NetlifyRules())
    edited = edit_pages(documents, router, Instructions({}, {}, ()), output)
    assert folder.read("stale.html") == '<a href="new.html#x">'
    assert {link.url for link in edited.links} == {"/old.html", "/stale.html"}
    assert not fine.exists()


def test_a_page_that_is_written_in_place_keeps_no_old_tail(folder):
    folder.write("a.html", "<p>A longer text.</p>")
    Folder(folder.root).write("a.html", b"<p>Short.</p>", in_place=True)
    assert folder.read("a.html") == "<p>Short.</p>"
