"""Changing the diagram."""

from collections.abc import Mapping
from dataclasses import replace

from jtdesk.model.diagram import Point
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey


def move_nodes(network: Network, positions: Mapping[NodeKey, Point]) -> Network:
    diagram = replace(network.diagram, positions={**network.diagram.positions, **positions})
    return replace(network, diagram=diagram)
