"""The arguments and options that several commands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from jtdesk.engine.options import METHODS, TRIANGULATIONS

_Command = TypeVar("_Command", bound=Callable[..., object])

# The readers and writers say what is wrong with a path, in the same words as the window.
ANY_PATH = click.Path(path_type=Path, readable=False)

model = click.argument("model", type=ANY_PATH)
encoding = click.option(
    "--encoding", metavar="NAME", help="The model file's text encoding, such as cp1251."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, at full precision.")
WITH_CASES = "--with-cases"
with_cases = click.option(
    WITH_CASES, is_flag=True, help="Put the model's cases into another tool's format too."
)
method = click.option(
    "--method",
    type=click.Choice(METHODS),
    default="hugin",
    show_default=True,
    help="The first three are exact; the others estimate.",
)
memory_mb = click.option(
    "--memory-mb",
    type=float,
    metavar="MB",
    help="The engine's memory budget.  [default: half the machine's memory, at most 8 GB]",
)
steps = click.option(
    "--steps", type=int, metavar="N", help="The number of steps, for a model with time."
)
at = click.option(
    "--at",
    type=int,
    metavar="STEP",
    help="The step to advise on.  [default: the next decision's, or the latest finding's]",
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=0,
    help="The same seed gives the same result.  [default: 0]",
)


def stacked(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    """Several options as one decorator, in the order of the help."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


common = stacked(steps, memory_mb, encoding, as_json)
"""What every command takes that runs the engine."""


def triangulation(default: str) -> Callable[[_Command], _Command]:
    return click.option(
        "--triangulation",
        type=click.Choice(TRIANGULATIONS),
        default=default,
        show_default=True,
        help="How the junction tree is found.",
    )
