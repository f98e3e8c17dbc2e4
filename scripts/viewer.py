"""A viewer without a browser: it speaks Streamlit's protocol, and so asks the same work of the server."""

import asyncio
import json
import time
import urllib.request
import uuid
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import parse_qsl

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import FileUploaderState
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.NewSession_pb2 import NewSession
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from pipeline_sim.ui.assets import unpacked
from pipeline_sim.web.pages.forms import EDIT
from scripts.browsing import Server


class Viewer:
    def __init__(self, socket: ClientConnection, server: Server, link: str) -> None:
        self._server = server
        self._socket = socket
        self._request = BackMsg()
        path, _, self._request.rerun_script.query_string = link.partition("?")
        self._request.rerun_script.page_name = path.strip("/")
        self._request.rerun_script.context_info.locale = "en-US"
        self._kept: dict[str, ForwardMsg] = {}  # as in a browser, large messages are only sent once
        self._assets: dict[str, str] = {}
        self.elements: list[Element] = []
        self.session = NewSession()
        self.received = 0  # bytes, for the latest run
        self._session_id = ""
        self._uploaded = FileUploaderState()

    async def run(self) -> float:
        """Have the page drawn, and return the seconds that it took."""
        state = self._request.rerun_script
        state.cached_message_hashes[:] = list(self._kept)
        started, self.received = time.perf_counter(), 0
        await self._socket.send(self._request.SerializeToString())
        while True:
            frame = await self._socket.recv(decode=False)
            self.received += len(frame)
            message = ForwardMsg.FromString(frame)
            if message.metadata.cacheable:
                self._kept.setdefault(message.hash, message)
            message = self._kept.get(message.ref_hash, message)
            match message.WhichOneof("type"):
                case "new_session":
                    self.session, self.elements = message.new_session, []
                    self._session_id = self.session.initialize.session_id
                case "navigation":
                    state.page_script_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    state.query_string = message.page_info_changed.query_string
                case "delta":
                    self.elements.append(message.delta.new_element)
                    self.elements += message.delta.new_transient.elements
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

    async def edit(self, name: str, text: str) -> float:
        """Change a setting as the player does, by asking for another link, and return the seconds that it took."""
        asked = [{"event": "message", "value": {"open": dict(parse_qsl(self.query)) | {EDIT + name: text}}}]
        widgets = self._request.rerun_script.widget_states.widgets
        del widgets[:]
        widgets.add(id=f"$$STREAMLIT_INTERNAL_KEY_{self._player.id}__events", json_trigger_value=json.dumps(asked))
        try:
            return await self.run()
        finally:
            del widgets[:]

    async def upload(self, files: Mapping[str, bytes]) -> float:
        """Add files to those that the page's uploader lists, and return the seconds until the page is drawn again."""
        (label,) = (each.file_uploader.label for each in self.elements if each.file_uploader.multiple_files)
        for name, content in files.items():
            file = self._uploaded.uploaded_file_info.add(name=name, size=len(content), file_id=str(uuid.uuid4()))
            await asyncio.to_thread(self._put, file.file_id, name, content)
        return await self.change(label, file_uploader_state_value=self._uploaded)

    def _put(self, file_id: str, name: str, content: bytes) -> None:
        cookies = urllib.request.HTTPCookieProcessor()
        client = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
        client.open(f"{self._server.url}/_stcore/health").close()
        (token,) = (cookie.value or "" for cookie in cookies.cookiejar)
        opening = f'--{file_id}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = opening.encode(), content, f"\r\n--{file_id}--\r\n".encode()
        headers = {"Content-Type": f"multipart/form-data; boundary={file_id}", "X-Xsrftoken": token}
        headers["Content-Length"] = str(sum(map(len, body)))
        address = f"{self._server.url}/_stcore/upload_file/{self._session_id}/{file_id}"
        client.open(urllib.request.Request(address, body, headers, method="PUT")).close()

    @property
    def query(self) -> str:
        """What the address bar now holds after the question mark."""
        return self._request.rerun_script.query_string

    @property
    def errors(self) -> list[str]:
        """The tracebacks and error messages on the page."""
        tracebacks = [element.exception.message for element in self.elements if element.HasField("exception")]
        return tracebacks + [element.alert.body for element in self.elements if element.alert.format == Alert.ERROR]

    @property
    def stage(self) -> dict[str, Any]:
        """The run that the home page's player was sent."""
        return dict(json.loads(unpacked(self._player.bytes, self._assets))["data"]["run"])

    @property
    def _player(self) -> Any:
        (player,) = (each.bidi_component for each in self.elements if each.bidi_component.id.endswith("-player"))
        return player


@asynccontextmanager
async def viewer(server: Server, link: str) -> AsyncIterator[Viewer]:
    """Connect a new viewer, whose first `run` opens the link."""
    address = f"{server.url.replace('http', 'ws', 1)}/_stcore/stream"
    protocols = [Subprotocol("streamlit")]
    async with connect(
        address, subprotocols=protocols, proxy=None, max_size=None, ping_interval=None, open_timeout=60
    ) as socket:
        yield Viewer(socket, server, link)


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
