"""Several findings in one phrase."""

from itertools import islice

from jtdesk.model.findings import Evidence, describe
from jtdesk.model.network import Network
from jtdesk.text.phrases import joined

_MOST = 12


def listed(evidence: Evidence, network: Network) -> str:
    """Findings in words: "A = yes, B = no and C = low"."""
    words = [describe(evidence[key], network.node(key)) for key in islice(evidence, _MOST)]
    # The others are only counted, and a series may have thousands.
    return joined(words + [""] * (len(evidence) - len(words)), _MOST)


def ruled_out(evidence: Evidence, network: Network) -> str:
    together = " together" if len(evidence) > 1 else ""
    return f"the tables rule out {listed(evidence, network)}{together}"
