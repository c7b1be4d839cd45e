import pytest

from urlhygiene.support.text import lines_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "x", "/café/ “quoted”\nsecond\n"])
def test_text_reads_the_same_in_each_encoding_and_nothing_is_logged(text, encoding, caplog):
    assert lines_of(text.replace("\n", "\r\n").encode(encoding)) == text
    assert caplog.records == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "sample", ['<meta charset="iso-8859-1">', '<?xml version="1.0" encoding="koi8-r"?>']
)
def test_a_sample_of_markup_declares_no_encoding(sample, encoding):
    for text in (f"{sample}\nCafé", f"---\ntitle: Café\n---\n```html\n{sample}\n```"):
        assert lines_of(text.encode(encoding)) == text
