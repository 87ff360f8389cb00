"""The Panel component that every page is.

A page's content is in its first HTML, so it is drawn before BokehJS has loaded. From then on its scripts
call the page's *actions* over the Bokeh session, and put the HTML that these answer into the document.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any, Self

import panel as pn
from bokeh.application.application import SessionContext
from bokeh.io import curdoc
from panel.custom import JSComponent

from ..errors import Failure
from . import templating

Action = Callable[..., Awaitable[object]]


class Page(JSComponent):
    _esm = Path(__file__).with_name("static") / "bridge.js"

    def __init__(self, template: str, actions: Iterable[Action], **context: object) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._actions = {action.__name__: action for action in actions}
        self._calls: set[Future[None]] = set()
        self._loop = asyncio.get_running_loop()
        self._document = curdoc()
        self._document.template = templating.template(template)
        self._document.template_variables.update(context)
        self._document.on_session_destroyed(self._end_calls)
        # A session that declares nothing is sent every extension that another page of this kernel has loaded.
        pn.extension()

    def servable(self, *_: Any, **__: Any) -> Self:
        """Without Panel's Location, which would rewrite the address that the page keeps its state in."""
        super().servable(location=False)
        return self

    def _handle_msg(self, data: str) -> None:
        # A task of its own, so that a slow run or a long poll holds up no other call.
        # From Bokeh 3.10 on, this method is called on a worker thread.
        task = asyncio.run_coroutine_threadsafe(self._answer(**json.loads(data)), self._loop)
        self._calls.add(task)
        task.add_done_callback(self._calls.discard)

    async def _answer(self, call: int, action: str, options: dict[str, Any]) -> None:
        try:
            answer = {"result": await self._actions[action](**options)}
        except Failure as failure:
            answer = {"error": failure.message}
        except Exception as error:  # The page must hear of it, or it would wait for ever.
            logging.getLogger(__name__).exception("The action %s failed", action)
            answer = {"error": f"{type(error).__name__}: {error}"}
        self._document.add_next_tick_callback(partial(self._send_msg, json.dumps({"call": call, **answer})))

    def _end_calls(self, session_context: SessionContext) -> None:
        for task in self._calls.copy():
            task.cancel()
