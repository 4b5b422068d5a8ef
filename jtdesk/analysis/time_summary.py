"""All that `jtdesk query` and `jtdesk.series` say about the steps of a model with time."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from jtdesk.analysis.diagnosis.causes import Cause, marked_causes
from jtdesk.analysis.time_series import AllSeries, Series, first_above, happened_by
from jtdesk.engine.engine import Engine
from jtdesk.model.errors import JtdeskError, LimitError, TooWideError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKind
from jtdesk.model.numeric_states import named_states
from jtdesk.model.timeline import Timeline


@dataclass(frozen=True)
class TimeSummary:
    model: Network
    timeline: Timeline
    series: AllSeries
    happened: dict[Cause, Series]
    is_filtered: bool
    threshold: float
    notices: list[str]

    def as_dict(self, names: Collection[str] | None = None) -> dict[str, Any]:
        """`names` limits the beliefs to these addresses."""
        posteriors, moments, utilities, estimated = {}, {}, {}, []
        for series in self.series.values():
            node = series.node
            for step, row in enumerate(series.beliefs.tolist()):
                if (name := f"{node.name}@{step}") not in (names or [name]):
                    continue
                if named_states(node):
                    posteriors[name] = dict(zip(node.state_names, row, strict=True))
                own = [math.nan] if series.moments is None else series.moments[step].tolist()
                if node.kind is NodeKind.UTILITY:
                    utilities[name] = own[0]
                elif math.isfinite(sum(own)):
                    moments[name] = own
                estimated += [name] * (not series.is_exact)
        happened = [
            {
                "node": self.model.node(cause.node).name,
                "state": self.model.node(cause.node).state_names[cause.position(self.model)],
                "probabilities": series.beliefs[:, 0].tolist(),
                "first_step": first_above(series.beliefs[:, 0], self.threshold),
                "exact": series.is_exact,
            }
            for cause, series in self.happened.items()
        ]
        optional = {"moments": moments, "utilities": utilities, "estimated": estimated}
        return {
            "steps": self.timeline.steps,
            "as_known_then": self.is_filtered,
            "exact": not estimated,
            "posteriors": posteriors,
            **{key: each for key, each in optional.items() if each},
            "threshold": self.threshold,
            "happened_by": happened,
        }


def summarise(
    engine: Engine, evidence: Evidence, series: AllSeries, is_filtered: bool, threshold: float
) -> TimeSummary:
    """Adds when the causes among these nodes have happened."""
    if not 0 <= threshold <= 1:
        raise JtdeskError(f"The threshold must be a probability from 0 to 1, not {threshold:g}.")
    model, happened, notices = engine.network.template, {}, []
    assert model is not None and model.timeline is not None
    for cause in (each for each in marked_causes(model) if each.node in series):
        try:
            happened[cause] = happened_by(engine, cause, evidence, is_filtered)
        except (TooWideError, LimitError) as error:
            notices.append(f"When “{cause.label(model)}” has happened is left out. {error}")
    return TimeSummary(model, model.timeline, series, happened, is_filtered, threshold, notices)
