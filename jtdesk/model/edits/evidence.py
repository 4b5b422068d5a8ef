"""Entering and retracting findings."""

from dataclasses import replace

from jtdesk.model.findings import Evidence, Finding
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey


def set_finding(network: Network, key: NodeKey, finding: Finding | None) -> Network:
    """Enter a finding as the latest, or retract the node's finding with None."""
    findings = {other: each for other, each in network.findings.items() if other != key}
    return set_findings(network, findings if finding is None else {**findings, key: finding})


def set_findings(network: Network, findings: Evidence) -> Network:
    return replace(network, findings=dict(findings))
