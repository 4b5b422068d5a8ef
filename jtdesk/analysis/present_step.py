"""The step of a model with time that a command or a program asks about."""

from jtdesk.analysis.decisions.advice_scope import has_choice, next_decision
from jtdesk.model.address import key_and_step
from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.unrolling import latest_step, unroll


def at_present(
    network: Network, evidence: Evidence, step: int | None = None, cause: str | None = None
) -> Network:
    """An unrolled network with its causes and checks at `step`. Any other stays as it is.

    By default that is the step which `cause` names, or that of the next decision or the latest
    finding.
    """
    if (model := network.template) is None or model.timeline is None:
        if step is not None:
            raise FindingError("The model has no time, so it has no step to ask about.")
        return network
    if step is None and cause in network.by_name:
        step = key_and_step(network.by_name[cause or ""].key)[1]
    if step is None:
        is_open = has_choice(network, evidence)
        step = latest_step([next_decision(network, evidence).key] if is_open else evidence)
    if not 0 <= step < model.timeline.steps:
        raise FindingError(
            f"The steps run from 0 to {model.timeline.steps - 1:,}, not to {step:,}."
        )
    return unroll(model, step)
