"""Every route, relative to the extension's prefix."""

from typing import Any

from tornado.web import RequestHandler

from . import assets, connectors, health, kernels, notebooks, pages, screenshots, shares, snippets, socket, view


def routes() -> list[tuple[str, type[RequestHandler], dict[str, Any]]]:
    return [
        ("api/health", health.HealthHandler, {}),
        ("api/lease", health.LeaseHandler, {}),
        ("api/snippet", snippets.SnippetHandler, {}),
        ("api/snippet/edit", snippets.EditHandler, {}),
        ("api/snippet/rerun", snippets.RerunHandler, {}),
        ("api/snippet/thumbnail", snippets.ThumbnailHandler, {}),
        ("api/snippets", snippets.SnippetsHandler, {}),
        ("api/snippet/frame", snippets.FrameHandler, {}),
        ("api/snippet/export", snippets.ExportHandler, {}),
        ("api/connectors", connectors.ConnectorsHandler, {}),
        ("api/shares", shares.SharesHandler, {}),
        ("api/notebooks", notebooks.NotebooksHandler, {}),
        ("api/values", notebooks.ValuesHandler, {}),
        ("api/draft", snippets.DraftHandler, {}),
        ("api/changes", snippets.ChangesHandler, {}),
        ("api/runs", kernels.RunsHandler, {}),
        ("api/evaluate", kernels.EvaluateHandler, {}),
        ("api/validate", kernels.ValidateHandler, {}),
        ("api/packages", kernels.PackagesHandler, {}),
        ("api/screenshot", screenshots.ScreenshotHandler, {}),
        ("mcp", connectors.ConnectorMcpHandler, {"calls": {}}),
        ("view", view.ViewHandler, {}),
        ("view/ws", socket.SocketHandler, {}),
        ("view/rerun", view.RerunPageHandler, {}),
        ("view/ready", view.ReadyHandler, {}),
        ("(feed|add|admin)", pages.PageHandler, {}),
        ("", pages.RootHandler, {}),
        ("assets/blank", assets.BlankHandler, {}),
        (r"assets/(\w+)/(.+)", assets.AssetHandler, {}),
    ]
