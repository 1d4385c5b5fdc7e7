"""The fields of a link that say where in a run it points. One table both writes and reads them."""

from enum import StrEnum
from typing import Any, NamedTuple

from xgb_viz.steps import Opened, Stage

UPLOADED, SAVED = "uploaded", "saved"  # values of `data` beside the bundled names
UNSET = "default"  # the value of a parameter that the data set would otherwise set
NONE = "none"  # the value of `controls` that shows none


class Field(NamedTuple):
    attribute: str
    first: int = 0  # 1 where a link counts from 1, as the screen does
    kind: type[StrEnum] | None = None  # unset for a whole number

    def written(self, value: Any) -> str:
        return str(value if self.kind else value + self.first)

    def read(self, text: str) -> Any:
        if self.kind:
            return self.kind(text)
        if int(text) < self.first:
            raise ValueError(text)
        return int(text) - self.first


STEP_FIELDS = {
    "round": Field("round", 1),
    "class": Field("class_index", 1),
    "stage": Field("stage", kind=Stage),
    "node": Field("node"),
}
SELECTION_FIELDS = {
    "select": Field("node"),
    "row": Field("row", 1),
    "feature": Field("feature", 1),
    "candidate": Field("candidate", 1),
    "open": Field("opened", kind=Opened),
}
