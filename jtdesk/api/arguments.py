"""Checking a program's arguments, and turning them into the model's terms."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jtdesk.api.results import show_as_diagram
from jtdesk.model.errors import JtdeskError

if TYPE_CHECKING:
    from jtdesk.engine.engine import Engine
    from jtdesk.model.network import Network

    AnyPath = str | PathLike[str]
    AnyModel = Network | Engine | AnyPath

CASES_OPTION = "with_cases=True"


def opened_model(model: AnyModel, tells_unfinished: bool = True) -> tuple[Network, list[str]]:
    """The network to ask. A model with time is unrolled, and is then its `template`."""
    network, notices = whole_model(model, tells_unfinished)
    return unrolled(network), notices


def unrolled(network: Network, steps: int | None = None) -> Network:
    from jtdesk.model.edits.time import set_steps
    from jtdesk.model.unrolling import unroll

    if steps is not None:
        network = set_steps(network.template or network, whole_number("steps", steps, 1))
    return unroll(network)


def whole_model(model: AnyModel, tells_unfinished: bool = True) -> tuple[Network, list[str]]:
    from jtdesk.text.unfinished_tables import unfinished_notices

    if isinstance(model, str | PathLike):
        network, notices = read_model(Path(model))
    else:
        network, notices = checked_network(getattr(model, "network", model)), []
    network = network.template or network
    return network, [*notices, *(unfinished_notices(network) if tells_unfinished else ())]


def read_model(path: Path, encoding: str | None = None) -> tuple[Network, list[str]]:
    from jtdesk.files.open_and_save import open_model
    from jtdesk.files.source_paths import note_origin

    opened = open_model(path, encoding=encoding)
    note_origin(opened.network, path)
    show_as_diagram(type(opened.network))
    return opened.network, list(opened.notices)


def checked_network(network: object) -> Network:
    from jtdesk.model.network import Network

    if not isinstance(network, Network):
        kind = type(network).__name__
        raise JtdeskError(
            "The first argument must be a network from jtdesk.load or Builder.network(), "
            f"not a {kind}."
        )
    return network


def node_keys(network: Network, names: str | Iterable[str]) -> list[int]:
    from jtdesk.model.named_findings import nodes_named

    return list(dict.fromkeys(n.key for name in as_list(names) for n in nodes_named(network, name)))


def as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def whole_number(name: str, number: Any, least: int) -> int:
    if not hasattr(number, "__index__") or number < least:
        raise JtdeskError(f"{name} must be a whole number from {least} upward, not {number!r}.")
    return int(number)
