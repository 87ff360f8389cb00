import pytest
from hypothesis import settings
from playwright.async_api import async_playwright, expect

from panel_live_server.screenshots import chromium

from .harness import Server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
async def lab(tmp_path_factory):
    """One `jupyter lab` for all the tests that need no settings of their own."""
    async with Server(tmp_path_factory.mktemp("lab"), lab=True, max_kernels=8) as server:
        yield server


@pytest.fixture
async def mcp(lab):
    async with lab.mcp() as client:
        yield client


@pytest.fixture
async def serve(tmp_path):
    """Starts servers for one test."""
    servers = []

    async def start(**options):
        servers.append(Server(tmp_path, **options))
        return await servers[-1].start()

    yield start
    for server in servers:
        await server.stop()


@pytest.fixture(scope="session")
async def browser():
    async with async_playwright() as playwright:
        yield await chromium.launch(playwright, "")


@pytest.fixture
async def context(browser):
    context = await browser.new_context(viewport={"width": 1200, "height": 800})
    yield context
    await context.close()


@pytest.fixture
async def page(context):
    return await context.new_page()
