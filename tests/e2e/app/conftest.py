import pytest

from .host import hosting


@pytest.fixture(scope="session")
async def host(lab, tmp_path_factory):
    async with hosting(lab, tmp_path_factory.mktemp("host")) as host:
        yield host
