import pytest

from .host import hosting


@pytest.fixture(scope="session")
async def shared_host(lab, tmp_path_factory):
    async with hosting(lab, tmp_path_factory.mktemp("host")) as host:
        yield host


@pytest.fixture
async def host(shared_host, lab):
    yield shared_host
    # A closed page's tunnel would hold its kernel until it expires, and the next tests need the room.
    for id in {each["id"] for each in shared_host.calls if each}:
        await lab.http.delete("api/snippet", params={"id": id})
    shared_host.calls.clear()
    shared_host.lose_next.clear()
