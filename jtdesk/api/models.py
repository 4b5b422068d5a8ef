"""Reading, writing and compiling a model."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from jtdesk.api.arguments import CASES_OPTION, checked_network, read_model, unrolled
from jtdesk.api.results import show_as_diagram, warn

if TYPE_CHECKING:
    from jtdesk.engine.engine import Engine
    from jtdesk.model.network import Network


def load(path: str | PathLike[str], *, encoding: str | None = None) -> Network:
    """Read a model in any format, gzipped or not. What had to be changed is a `Notice` warning."""
    network, notices = read_model(Path(path), encoding)
    warn(notices)
    return network


def save(network: Network, path: str | PathLike[str], *, with_cases: bool = False) -> None:
    """Write in the format that the suffix names. What is left out is a `Notice` warning.

    Cases may describe real people, so another tool's format gets them only `with_cases`.
    """
    from jtdesk.files.open_and_save import save_model
    from jtdesk.files.source_paths import check_not_linked, origins

    output, sources = Path(path), origins(checked_network(network))
    check_not_linked(network, output)
    warn(save_model(network, output, made_from=sources, with_cases=with_cases, option=CASES_OPTION))


def compile(
    network: Network,
    method: str = "hugin",
    triangulation: str = "best",
    memory_mb: float | None = None,
    seed: int = 0,
    *,
    steps: int | None = None,
) -> Engine:
    """An engine whose `infer` gives beliefs. Unfinished tables are a `Notice` warning.

    A model with time is unrolled over its own number of steps, or over `steps`.
    """
    from jtdesk.engine.engine import compile_network
    from jtdesk.lowering.beliefs import Beliefs
    from jtdesk.text.unfinished_tables import unfinished_notices

    show_as_diagram(Beliefs)
    warn(unfinished_notices(checked_network(network)))
    return compile_network(unrolled(network, steps), method, triangulation, memory_mb, seed)
