"""From a model and a case file to the learned model, as the command and Python give it."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from jtdesk.analysis.data.learning import learn
from jtdesk.analysis.data.learning_result import LearningResult
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.model.identity import with_identity_of
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.version import MOST_VERSIONS, Version

if TYPE_CHECKING:
    from jtdesk.files.cases.reader import CaseFile


class NewArcs(Protocol):
    """What a search for arcs found."""

    @property
    def network(self) -> Network: ...
    @property
    def notices(self) -> list[str]: ...
    def as_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class LearnedModel:
    network: Network
    """It keeps the model that it came from as a version."""
    result: LearningResult
    notices: list[str]
    rewiring: NewArcs | None = None

    def as_json(self) -> dict[str, Any]:
        result, node = self.result, self.network.node
        selected = result.selection.states if result.selection else []
        return {
            "cases": result.case_count,
            "method": "em" if result.passes else "counting",
            "passes": result.passes,
            "objective": result.objectives,
            "left_out": result.left_out.tolist(),
            "selected": {each.name: state.name for each, state in selected},
            "replaced": [file.label for file in result.replaced],
            "changes": [
                {
                    "node": node(change.node).name,
                    "rows": int(np.count_nonzero(change.counts)),
                    "largest_move": float(change.moves.max()),
                    "reversals": change.reversals,
                }
                for change in result.changes
            ],
            "fitted": [
                {
                    "node": None if isinstance(each.subject, str) else node(each.subject).name,
                    "number": each.subject if isinstance(each.subject, str) else number.label,
                    "old": float(number.old),
                    "new": float(number.new),
                    "cases": float(number.cases),
                }
                for each in result.recipes
                for number in each.fitted
            ],
            **(self.rewiring.as_dict() if self.rewiring else {}),
        }


def learn_model(
    network: Network,
    file: "CaseFile",
    settings: LearningSettings | None = None,
    progress: Progress = UNWATCHED,
    rewiring: NewArcs | None = None,
) -> LearnedModel:
    """With the `rewiring` that `search_arcs` gives, the model takes those arcs first.

    The file may be matched to more or fewer steps than `network` has. The model keeps its own.
    """
    network = network.template or network
    start = rewiring.network if rewiring else network
    cases = file.cases(progress.stage(0, 0.2))
    result = learn(
        file.network if start.timeline else start,
        cases,
        settings,
        file.path,
        progress.stage(0.2, 1),
        file.visit_codes(progress.silent),
    )
    learned = with_version_before(with_identity_of(result.applied_to(start), network), network)
    told = [*(rewiring.notices if rewiring else ()), *result.notices, *result.reversals]
    return LearnedModel(learned, result, [*file.notices(), *told], rewiring)


def with_version_before(new: Network, old: Network) -> Network:
    """`new`, keeping `old` as a version if they differ."""
    from jtdesk.files.native.version_content import pack

    if new.nodes == old.nodes or len(new.versions) >= MOST_VERSIONS:
        return new
    name = unused("Before learning", {each.name for each in new.versions}, " ")
    version = Version(name, "", datetime.now(UTC).replace(microsecond=0), pack(old))
    return replace(new, versions=(*new.versions, version))
