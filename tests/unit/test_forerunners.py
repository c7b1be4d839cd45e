"""Which versions of a site a new one starts from."""

import pytest

from urlhygiene.record.versions import forerunners


@pytest.mark.parametrize(
    ("deployed", "new", "replaced", "left_out"),
    [
        ("1.0 2.0 dev pr-123", "2.1", "", ""),
        ("1.0.0 2.0.0 dev", "1.0.1", "", "2.0.0 dev"),
        ("1.0.0 2.0.0 dev", "1.0.1", "dev", "2.0.0"),
        ("v1.9 v1.11", "v1.10", "", "v1.11"),
        ("1.0 2.0.0b1 2.0.0rc2", "2.0", "", ""),
        ("1.0 2.0-dev", "1.1", "1.0", "2.0-dev"),
        ("1.x 3.x", "2.x", "", "3.x"),
        ("2024-01 2024-10", "2024-07", "", "2024-10"),
        ("2023.1 2024.1", "1.0", "2024.1", ""),
        ("1.0 2.0", "dev", "", ""),
        ("foxy humble", "jazzy", "", ""),
    ],
)
def test_forerunners(deployed, new, replaced, left_out):
    found = forerunners(deployed.split(), new, replaced.split())
    assert found == {"", new, *deployed.split()} - {*left_out.split()}
