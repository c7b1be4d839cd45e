import pytest
from hypothesis import settings

pytest.register_assert_rewrite("support")

from support.sites import Folder, MkDocs, Pelican  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture
def mkdocs(tmp_path):
    return MkDocs(tmp_path / "project")


@pytest.fixture
def pelican(tmp_path):
    return Pelican(tmp_path / "project")


@pytest.fixture(params=["mkdocs", "pelican"])
def site(request):
    return request.getfixturevalue(request.param)
