"""The table of panels, in the order of their tabs."""

from jtdesk.ui.panels.evidence import EvidencePanel
from jtdesk.ui.panels.node import NodePanel
from jtdesk.ui.panels.panel import Panel
from jtdesk.ui.tables.panel import TablePanel

PANELS: tuple[type[Panel], ...] = (
    EvidencePanel,
    TablePanel,
    NodePanel,
)
