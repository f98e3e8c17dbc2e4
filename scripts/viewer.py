"""A viewer without a browser: it speaks Streamlit's protocol, and so asks the same work of the server."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.NewSession_pb2 import NewSession
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from pipeline_sim.ui.assets import unpacked
from scripts.browsing import Server


class Viewer:
    def __init__(self, socket: ClientConnection, link: str) -> None:
        self._socket = socket
        self._request = BackMsg()
        path, _, self._request.rerun_script.query_string = link.partition("?")
        self._request.rerun_script.page_name = path.strip("/")
        self._request.rerun_script.context_info.locale = "en-US"
        self._kept: dict[str, ForwardMsg] = {}  # as in a browser, large messages are only sent once
        self._assets: dict[str, str] = {}
        self.elements: list[Element] = []
        self.session = NewSession()

    async def run(self) -> float:
        """Have the page drawn, and return the seconds that it took."""
        state = self._request.rerun_script
        state.cached_message_hashes[:] = list(self._kept)
        started = time.perf_counter()
        await self._socket.send(self._request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if message.metadata.cacheable:
                self._kept.setdefault(message.hash, message)
            message = self._kept.get(message.ref_hash, message)
            match message.WhichOneof("type"):
                case "new_session":
                    self.session, self.elements = message.new_session, []
                case "navigation":
                    state.page_script_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    state.query_string = message.page_info_changed.query_string
                case "delta":
                    self.elements.append(message.delta.new_element)
                    unpacked(message.delta.new_element.bidi_component.bytes, self._assets)
                case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return time.perf_counter() - started

    async def change(self, label: str, **value: Any) -> float:
        """Give a widget a value, named as in a WidgetState, and return the seconds until the page is drawn again."""
        drawn = (body for element in self.elements for _, body in element.ListFields())
        (widget,) = (body for body in drawn if getattr(body, "label", None) == label)
        widgets = self._request.rerun_script.widget_states.widgets
        del widgets[:]
        widgets.add(id=widget.id, **value)
        return await self.run()

    @property
    def errors(self) -> list[str]:
        """The tracebacks and error messages on the page."""
        tracebacks = [element.exception.message for element in self.elements if element.HasField("exception")]
        return tracebacks + [element.alert.body for element in self.elements if element.alert.format == Alert.ERROR]

    @property
    def stage(self) -> dict[str, Any]:
        """The run that the home page's player was sent."""
        (player,) = (each.bidi_component for each in self.elements if each.bidi_component.id.endswith("-player"))
        # The first release, which the benchmarks also serve, sends plain JSON.
        return dict(json.loads(player.json or unpacked(player.bytes, self._assets))["data"])


@asynccontextmanager
async def viewer(server: Server, link: str) -> AsyncIterator[Viewer]:
    """Connect a new viewer, whose first `run` opens the link."""
    address = f"{server.url.replace('http', 'ws', 1)}/_stcore/stream"
    protocols = [Subprotocol("streamlit")]
    async with connect(
        address, subprotocols=protocols, proxy=None, max_size=None, ping_interval=None, open_timeout=60
    ) as socket:
        yield Viewer(socket, link)


def look(server: Server, link: str, changes: Mapping[str, str] | None = None) -> Viewer:
    """Open a link, choose or type a text in each labelled widget, and return the viewer as it leaves."""

    async def visit() -> Viewer:
        async with asyncio.timeout(120), viewer(server, link) as person:
            await person.run()
            for label, text in (changes or {}).items():
                await person.change(label, string_value=text)
            return person

    with ThreadPoolExecutor(1) as pool:  # Playwright may be holding this thread's event loop
        return pool.submit(asyncio.run, visit()).result()
