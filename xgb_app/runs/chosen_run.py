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
        """Our parameters do not describe another library's model, so its table gets the usual ones."""
        source = Source.of_trace(trace, title)
        settings = initial_settings(source, {}) if trace.model.origin else settings_of(trace.problem.settings)
        return Run(source, settings, trace, opened=True)

    def is_like(self, other: "Run") -> bool:
        return (self.source.key, self.settings) == (other.source.key, other.settings)


def first_run() -> Run:
    source = Source.bundled(FIRST_DATASET)
    return Run(source, initial_settings(source, {}))
