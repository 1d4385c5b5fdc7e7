"""A run as a visitor chose it: a table, its settings and, once it is fitted, its trace."""

from dataclasses import dataclass

from xgb_app.runs.settings import Settings, initial_settings, settings_of
from xgb_app.runs.source import Source
from xgb_core.trace import Trace

FIRST_DATASET = "dosage"


@dataclass
class Run:
    source: Source
    settings: Settings  # including those that apply only to another algorithm or method
    trace: Trace | None = None
    opened: bool = False  # whether the trace came from a file, so that training might not give it again

    @staticmethod
    def of_trace(trace: Trace, title: str) -> "Run":
        return Run(Source.of_trace(trace, title), settings_of(trace.problem.settings), trace, opened=True)

    def is_like(self, other: "Run") -> bool:
        return (self.source.key, self.settings) == (other.source.key, other.settings)


def first_run() -> Run:
    source = Source.bundled(FIRST_DATASET)
    return Run(source, initial_settings(source, {}))
