"""Which versions of a site a new one starts from."""

import pytest

from urlhygiene.record.model import Record
from urlhygiene.record.values import RecordedPage
from urlhygiene.record.versions import forerunners
from urlhygiene.site.owner import Owner

BUILT = Record().put(pages={"id": RecordedPage(Owner("docs/a.md"), "/a/", "/a/")})


@pytest.mark.parametrize(
    ("deployed", "new", "expected"),
    [
        ("1.0 2.0 dev", "2.1", "2.0 dev"),
        ("1.0.0 2.0.0 dev", "1.0.1", "1.0.0"),
        ("1.0.0 1.0.1 2.0.0", "2.0.1", "2.0.0"),
        ("1.0 2.0", "2.0", "1.0"),
        ("v1.9 v1.10", "v1.11", "v1.10"),
        ("1.0 2.0rc1 2.0rc2", "2.0", "2.0rc2"),
        ("1.0 2.0.0b1 2.0.0rc1", "2.0.0", "2.0.0rc1"),
        ("1.0 2.0-dev", "1.1", "1.0"),
        ("1.x 2.x", "3.x", "2.x"),
        ("2024-01 2024-07", "2024-10", "2024-07"),
        ("1.0 2.0", "dev", "2.0"),
        ("1.0 2.0", "0.9", ""),
        ("foxy humble", "jazzy", "foxy humble"),
    ],
)
def test_forerunners(deployed, new, expected):
    versions = dict.fromkeys(deployed.split(), BUILT)
    assert forerunners(versions, new) == {"", new, *expected.split()}
