"""A visitor of Step through with no browser: it makes the requests that Chromium makes.

A step is a request of assets/browser/stage_server.js to the stage's route: the position, the neighbouring
scenes that it lacks, and the parts that it has. Anything else sends every widget's value over the websocket.
It fetches no scripts or fonts, like a browser that has them. tests/browser/test_simulated_visitor.py compares
its requests with a real browser's.
"""

import asyncio
import json
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Any

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import DoubleArray, StringArray
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets import Subprotocol
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.http_connection import HttpConnection

KEPT_SCENES = 12
RESTARTED = ForwardMsg.FINISHED_EARLY_FOR_RERUN
PATIENCE = 120  # seconds of silence


class Fault(Exception):
    """The server showed an error, or lost a step or a file."""


def key_of(index: int) -> str:
    return json.dumps([index, *[None] * 7], separators=(",", ":"))


def state_of(element: Element) -> WidgetState | None:
    """What a browser reports for a widget that shows the value it was given."""
    kind = element.WhichOneof("type") or ""
    widget = getattr(element, kind)
    if kind in ("selectbox", "radio"):
        return WidgetState(id=widget.id, string_value=widget.raw_value)
    if kind == "checkbox":
        return WidgetState(id=widget.id, bool_value=widget.value)
    if kind == "slider" and not widget.options:
        return WidgetState(id=widget.id, double_array_value=DoubleArray(data=widget.value))
    if kind in ("slider", "button_group", "multiselect"):
        values = widget.raw_value if kind == "slider" else widget.raw_values
        return WidgetState(id=widget.id, string_array_value=StringArray(data=values))
    if kind != "number_input":
        return None
    if not widget.HasField("value"):
        return WidgetState(id=widget.id)
    if widget.data_type == widget.INT:
        return WidgetState(id=widget.id, int_value=int(widget.value))
    return WidgetState(id=widget.id, double_value=widget.value)


class SimulatedVisitor:
    def __init__(self, socket: ClientConnection, http: HttpConnection, url: str, query: str) -> None:
        self.socket, self.http, self.url, self.link = socket, http, url, query
        self.widgets: dict[str, WidgetState] = {}  # by key
        self.buttons: dict[str, str] = {}  # their ids, by key
        self.pages: dict[str, str] = {}  # their hashes, by path
        self.cached: dict[str, Element] = {}  # large messages, which the server then sends only by hash
        self.scenes: dict[str, list[str]] = {}  # the parts that each uses, the least lately used first
        self.files: list[str] = []  # the tokens of those on offer
        self.page = self.token = self.epoch = ""
        self.index = self.began_at = self.last = 0

    async def step(self) -> None:
        """Press the right arrow or, at the end of the run, go back to its start."""
        await self.go((self.index + 1) % (self.last + 1))

    async def go(self, index: int) -> None:
        link, moved, self.index = self.link, index != self.index, index
        if (at := key_of(index)) not in self.scenes:
            await self.request([at])
        self.scenes[at] = self.scenes.pop(at)
        ways = (1,) if index == self.began_at else (1, -1)
        near = dict.fromkeys(key_of(min(max(index + by, 0), self.last)) for by in ways)
        await self.request([key for key in near if key not in self.scenes])
        if moved and self.link == link:
            raise Fault(f"the link did not follow to step {index}")

    async def change(self, **values: float) -> None:
        """Set parameters in the sidebar, and wait for the new run's scene and its neighbours."""
        for name, value in values.items():
            state = self.widgets[f"set_{name}"]
            if state.HasField("string_array_value"):
                state.string_array_value.data[:] = [f"{value:g}"]
            else:
                state.double_value = value
        await self.redraw()

    async def download_curves(self) -> bytes:
        """Go to Results, download the curves, and come back to the same step."""
        index, shared = self.index, set(self.widgets)
        self.page, self.files = self.pages["results"], []
        await self.rerun()
        await self.rerun(WidgetState(id=self.buttons["download_curves"], trigger_value=True))
        files = [await self.fetch(f"/boostlab/files/{token}") for token in self.files]
        self.widgets = {key: state for key, state in self.widgets.items() if key in shared}
        self.page, self.epoch = self.pages["step"], ""
        await self.redraw()
        if len(files) != 1 or b"train-" not in files[0] or self.index != index:
            raise Fault("the curves did not arrive, or the step was not kept")
        return files[0]

    async def redraw(self) -> None:
        epoch = self.epoch
        await self.rerun()
        if self.epoch == epoch:
            raise Fault("no new run arrived")
        await self.go(self.index)

    async def fetch(self, path: str, body: bytes | None = None) -> bytes:
        async with asyncio.timeout(PATIENCE):
            status, content = await self.http.fetch(path, body)
        if status != 200:
            raise Fault(f"{path} gave status {status}")
        return content

    async def request(self, wanted: list[str]) -> None:
        has = list(dict.fromkeys(part for parts in self.scenes.values() for part in parts))
        request = {"epoch": self.epoch, "at": key_of(self.index), "answers": "show", "wanted": wanted}
        body = json.dumps(request | {"has": has, "serial": (serial := random.random())}).encode()
        reply = json.loads(await self.fetch(f"/boostlab/stage/{self.token}", body))
        if (reply.get("epoch"), reply.get("serial")) == (self.epoch, serial):
            self.receive(reply)
            if self.scenes.keys() >= set(wanted):
                return
        raise Fault(f"step {self.index} was not answered")

    async def rerun(self, *pressed: WidgetState) -> None:
        """Run the page, and read until the server has finished."""
        state: Any = {
            "query_string": self.link,
            "widget_states": {"widgets": [*self.widgets.values(), *pressed]},
            "page_script_hash": self.page,
            "cached_message_hashes": list(self.cached),
            "context_info": {"timezone": "UTC", "locale": "en-GB", "url": self.url, "color_scheme": "light"},
        }
        await self.socket.send(BackMsg(rerun_script=state).SerializeToString())
        self.widgets, cached, self.cached = {}, self.cached, {}
        while True:
            frame = await asyncio.wait_for(self.socket.recv(decode=False), PATIENCE)
            message = ForwardMsg.FromString(frame)
            if message.HasField("navigation"):
                self.page = message.navigation.page_script_hash
                pages = message.navigation.app_pages
                self.pages = {page.url_pathname or "step": page.page_script_hash for page in pages}
            elif message.ref_hash or message.delta.HasField("new_element"):
                self.see(element := cached.get(message.ref_hash, message.delta.new_element))
                if message.ref_hash or message.metadata.cacheable:
                    self.cached[message.ref_hash or message.hash] = element
            elif message.HasField("script_finished") and message.script_finished != RESTARTED:
                return

    def see(self, element: Element) -> None:
        if element.HasField("exception") or element.alert.format == Alert.ERROR:
            raise Fault(element.exception.message or element.alert.body)
        if element.bidi_component.component_name == "stage":
            data = json.loads(element.bidi_component.json)
            self.token = data["token"]
            self.receive(data)
        elif element.bidi_component.component_name == "downloads":
            self.files = json.loads(element.bidi_component.json)
        elif element.HasField("button"):
            self.buttons[element.button.id.rpartition("-")[2]] = element.button.id
        elif state := state_of(element):
            self.widgets[state.id.rpartition("-")[2]] = state

    def receive(self, data: dict[str, Any]) -> None:
        parts = set(data["parts"]).union(*self.scenes.values())
        if data["epoch"] != self.epoch:
            self.scenes.clear()
            self.index, self.last = json.loads(data["at"])[0], data["run"]["starts"][-1] - 1
            self.began_at = self.index
        self.epoch, self.link = data["epoch"], data["link"]
        for key, scene in data["scenes"].items():
            if parts.issuperset(scene["uses"]):
                self.scenes.setdefault(key, scene["uses"])
        self.scenes = dict(list(self.scenes.items())[-KEPT_SCENES:])


@asynccontextmanager
async def visiting(url: str, query: str) -> AsyncIterator[SimulatedVisitor]:
    """A visitor whose page has been drawn."""
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    protocols = [Subprotocol("streamlit")]
    async with connect(
        address, subprotocols=protocols, max_size=None, proxy=None, open_timeout=PATIENCE, ping_interval=None
    ) as socket:
        with closing(HttpConnection(url)) as http:
            visitor = SimulatedVisitor(socket, http, url, query)
            for path in (f"/?{query}", "/_stcore/health", "/_stcore/host-config"):
                await visitor.fetch(path)
            await visitor.redraw()
            yield visitor
