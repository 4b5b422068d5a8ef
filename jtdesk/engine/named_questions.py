"""What programs ask an engine, by the names of nodes and states."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from jtdesk.lowering.beliefs import Beliefs, Explanation, JointTable
from jtdesk.model.arrays import Floats
from jtdesk.model.continuous_refusals import refuse_continuous
from jtdesk.model.errors import FindingError, LimitError
from jtdesk.model.findings import Evidence
from jtdesk.model.named_findings import NamedFindings, node_named, read_findings
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind

_JOINT_CELLS = 1_000_000


class NamedQuestions(ABC):
    network: Network

    def infer(
        self, findings: NamedFindings | None = None, nodes: Iterable[str] | None = None
    ) -> Beliefs:
        """The beliefs of all nodes, or only of `nodes`, which may take less memory."""
        findings = {} if findings is None else findings
        beliefs = self._infer(findings, nodes)
        beliefs.asked = self.network, {**findings}
        return beliefs

    def joint(self, nodes: Iterable[str], findings: NamedFindings | None = None) -> JointTable:
        """The probability of each combination of the nodes' states, whatever the method."""
        keys = self._keys(nodes)
        refuse_continuous(map(self.network.node, keys), "A joint table")
        states = [self.network.node(key).state_names for key in keys]
        if math.prod(map(len, states)) > _JOINT_CELLS:
            raise LimitError(f"These nodes have more than {_JOINT_CELLS:,} combinations of states.")
        evidence = read_findings(self.network, findings or {})
        table = self.joint_table(keys, evidence).tolist()
        joint = JointTable(zip(itertools.product(*states), table, strict=True))
        joint.exact = self._is_exact(keys, evidence)
        return joint

    def mpe(self, findings: NamedFindings | None = None) -> Explanation:
        """The most probable combination of all discrete nodes' states."""
        nodes = (node for node in self.network.nodes if node.kind is not NodeKind.UTILITY)
        return self.map([node.name for node in nodes if not node.is_continuous], findings)

    def map(self, nodes: Iterable[str], findings: NamedFindings | None = None) -> Explanation:
        """The most probable combination of these nodes' states, whatever the others' are."""
        return self.explanation(self._keys(nodes), read_findings(self.network, findings or {}))

    def _keys(self, nodes: Iterable[str]) -> list[NodeKey]:
        names = [nodes] if isinstance(nodes, str) else list(nodes)
        if len(set(names)) < len(names):
            raise FindingError("A node is asked about twice.")
        return [node_named(self.network, name).key for name in names]

    @abstractmethod
    def _infer(self, findings: NamedFindings, nodes: Iterable[str] | None) -> Beliefs: ...
    @abstractmethod
    def _is_exact(self, nodes: Sequence[NodeKey], evidence: Evidence) -> bool: ...
    @abstractmethod
    def joint_table(self, nodes: Sequence[NodeKey], evidence: Evidence) -> Floats: ...
    @abstractmethod
    def explanation(self, nodes: Sequence[NodeKey], evidence: Evidence) -> Explanation: ...
