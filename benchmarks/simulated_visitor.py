"""A visitor of Step through with no browser: it sends over the websocket what Chromium sends.

That is the value of every widget, and the request of assets/browser/stage_component.js: the position, the
neighbouring scenes that it lacks, and the parts that it has. Streamlit's protocol is internal, so
tests/browser/test_simulated_visitor.py compares these messages with a real browser's.
"""

import asyncio
import json
import random
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import StringArray
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets import Subprotocol
from websockets.asyncio.client import ClientConnection, connect

KEPT_SCENES = 12
RESTARTED = ForwardMsg.FINISHED_EARLY_FOR_RERUN
PATIENCE = 120  # seconds of silence


class Fault(Exception):
    """The server showed an error, or lost a step."""


def key_of(index: int) -> str:
    return json.dumps([index, *[None] * 7], separators=(",", ":"))


def state_of(element: Element) -> WidgetState | None:
    """What a browser reports for a widget that shows the value it was given."""
    kind = element.WhichOneof("type") or ""
    widget = getattr(element, kind)
    if kind in ("selectbox", "radio"):
        return WidgetState(id=widget.id, string_value=widget.raw_value)
    if kind in ("slider", "button_group"):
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
    def __init__(self, socket: ClientConnection, url: str, query: str) -> None:
        self.socket, self.url, self.link = socket, url, query
        self.widgets: dict[str, WidgetState] = {}  # by key
        self.cached: deque[str] = deque(maxlen=2)  # the hashes of the latest large messages
        self.scenes: dict[str, list[str]] = {}  # the parts that each uses, the least lately used first
        self.page = self.fragment = self.stage = self.epoch = ""
        self.index = self.last = 0
        self.serial: float | None = None

    async def step(self) -> None:
        """Press the right arrow or, at the end of the run, go back to its start."""
        await self.go((self.index + 1) % (self.last + 1))

    async def go(self, index: int) -> None:
        link, moved, self.index = self.link, index != self.index, index
        if (at := key_of(index)) not in self.scenes:
            await self.request([at])
        self.scenes[at] = self.scenes.pop(at)
        near = dict.fromkeys(key_of(min(max(index + by, 0), self.last)) for by in (1, 2, -1))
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

    async def redraw(self) -> None:
        epoch = self.epoch
        await self.rerun()
        if self.epoch == epoch:
            raise Fault("no new run arrived")
        await self.go(self.index)

    async def request(self, wanted: list[str]) -> None:
        has = list(dict.fromkeys(part for parts in self.scenes.values() for part in parts))
        epoch, serial = self.epoch, random.random()
        request = {"epoch": epoch, "at": key_of(self.index), "wanted": wanted, "has": has, "serial": serial}
        self.widgets["stage"] = WidgetState(id=self.stage, json_value=json.dumps({"request": request}))
        await self.rerun(self.fragment)
        if (self.epoch, self.serial) != (epoch, serial) or not self.scenes.keys() >= set(wanted):
            raise Fault(f"step {self.index} was not answered")

    async def rerun(self, fragment: str = "") -> None:
        """Run the page or one fragment, and read until the server has finished."""
        state: Any = {
            "query_string": self.link,
            "widget_states": {"widgets": list(self.widgets.values())},
            "page_script_hash": self.page,
            "fragment_id": fragment,
            "cached_message_hashes": list(self.cached),
            "context_info": {"timezone": "UTC", "locale": "en-GB", "url": self.url, "color_scheme": "light"},
        }
        await self.socket.send(BackMsg(rerun_script=state).SerializeToString())
        while True:
            frame = await asyncio.wait_for(self.socket.recv(decode=False), PATIENCE)
            message = ForwardMsg.FromString(frame)
            self.cached.extend([message.hash] * message.metadata.cacheable)
            if message.HasField("navigation"):
                self.page = message.navigation.page_script_hash
            elif message.delta.HasField("new_element"):
                self.see(message.delta.new_element, message.delta.fragment_id)
            elif message.HasField("script_finished") and message.script_finished != RESTARTED:
                return

    def see(self, element: Element, fragment: str) -> None:
        if element.HasField("exception") or element.alert.format == Alert.ERROR:
            raise Fault(element.exception.message or element.alert.body)
        if element.bidi_component.component_name == "stage":
            self.stage, self.fragment = element.bidi_component.id, fragment
            self.receive(json.loads(element.bidi_component.json))
        elif state := state_of(element):
            self.widgets[state.id.rpartition("-")[2]] = state

    def receive(self, data: dict[str, Any]) -> None:
        parts = set(data["parts"]).union(*self.scenes.values())
        if data["epoch"] != self.epoch:
            self.scenes.clear()
            self.index, self.last = json.loads(data["at"])[0], data["run"]["starts"][-1] - 1
        self.epoch, self.serial, self.link = data["epoch"], data["serial"], data["link"]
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
        visitor = SimulatedVisitor(socket, url, query)
        await visitor.redraw()
        yield visitor
