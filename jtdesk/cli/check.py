"""jtdesk check: a model's errors, and advice on it."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from jtdesk.analysis.problems.catalogue import Checker, by_kind, tally
from jtdesk.analysis.problems.dead_states import dead_states
from jtdesk.analysis.problems.problem import Problem
from jtdesk.cli import options
from jtdesk.cli.output import print_json, print_lines, print_notices
from jtdesk.document.files import open_model
from jtdesk.model.errors import LimitError, TooWideError
from jtdesk.model.network import Network

_ADVICE_SHOWN = 10


@click.command("check")
@options.model
@click.option(
    "--all", "shows_all", is_flag=True, help=f"List all advice, not {_ADVICE_SHOWN} of each kind."
)
@options.memory_mb
@options.encoding
@options.as_json
def command(
    model: Path, shows_all: bool, memory_mb: float | None, encoding: str | None, as_json: bool
) -> None:
    """List the problems of MODEL.

    The exit status is 1 if there are errors, and 0 if there is only advice or nothing.
    """
    opened = open_model(model, encoding=encoding)
    network = opened.network
    problems, notices = _find(network, memory_mb)
    notices = [*opened.notices, *notices]
    print_notices(notices)
    errors = sum(problem.kind.is_error for problem in problems)
    if as_json:
        listed = [_entry(network, each) for group in by_kind(problems).values() for each in group]
        counts = {"errors": errors, "advice": len(problems) - errors}
        print_json({**counts, "problems": listed, "notices": notices})
    else:
        print_lines(_lines(network, problems, shows_all))
    sys.exit(1 if errors else 0)


def _find(network: Network, memory_mb: float | None) -> tuple[list[Problem], list[str]]:
    review = Checker().review(network)
    if not review.suspects:
        return review.problems, []

    from jtdesk.inference.engine import compile_network

    try:
        engine = compile_network(network, triangulation="quick", memory_mb=memory_mb)
        priors = engine.beliefs({}, nodes=review.suspects)
    except (TooWideError, LimitError) as error:
        return review.problems, [f"States that can never occur were not looked for. {error}"]
    return review.problems + dead_states(network, review.suspects, priors), []


def _lines(network: Network, problems: list[Problem], shows_all: bool) -> Iterator[str]:
    for kind, group in by_kind(problems).items():
        yield f"{'Error' if kind.is_error else 'Advice'}: {kind.title} ({len(group):,})"
        shown = group if shows_all or kind.is_error else group[:_ADVICE_SHOWN]
        for problem in shown:
            node = network.node(problem.node)
            name = node.name if node.label == node.name else f"{node.name} ({node.label})"
            yield f"  {name}: {problem.text}"
        if len(shown) < len(group):
            yield f"  … and {len(group) - len(shown):,} more, which --all lists."
        yield f"  {kind.remedy}"
        yield ""
    yield f"{tally(problems)}."


def _entry(network: Network, problem: Problem) -> dict[str, object]:
    family = network.family(problem.node)
    entry: dict[str, object] = {
        "severity": "error" if problem.kind.is_error else "advice",
        "kind": problem.kind.name,
        "node": family.node.name,
        "message": problem.text,
    }
    if problem.row is not None:
        pairs = zip(family.parents, family.given(problem.row), strict=True)
        entry["given"] = {parent.name: state.name for parent, state in pairs}
    if problem.column is not None:
        entry["state"] = family.node.states[problem.column].name
    if problem.parents:
        entry["parents"] = [network.node(key).name for key in problem.parents]
    return entry
