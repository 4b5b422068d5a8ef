"""jtdesk diagnose: the likely causes, the best next checks, why, and conflict."""

from collections.abc import Iterator
from pathlib import Path

import click

from jtdesk.analysis.decisions.advice import WhatToDo
from jtdesk.analysis.decisions.advice_scope import guides_checks, has_choice
from jtdesk.analysis.decisions.adviser import what_to_do
from jtdesk.analysis.decisions.diagnosis import diagnosis_with_action
from jtdesk.analysis.diagnosis.cause_list import causes_title, entry_label, left_out, listed
from jtdesk.analysis.diagnosis.full_diagnosis import (
    Combination,
    ConflictSummary,
    Diagnosis,
    Unavailable,
    begin_diagnosis,
    exact_part,
)
from jtdesk.analysis.diagnosis.next_checks import Advice
from jtdesk.analysis.diagnosis.question import named_question
from jtdesk.analysis.diagnosis.why import Why
from jtdesk.analysis.present_step import at_present
from jtdesk.cli import findings, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.cli.output import Refusal, print_lines
from jtdesk.engine.concurrent_questions import as_ready
from jtdesk.engine.engine import compile_network
from jtdesk.text.phrases import and_more, information, percent

_LISTED_AT_MOST = 10
_TITLES = {
    "combination": "Most likely combination",
    "why": "Why",
    "what_to_do": "What to do",
    "advice": "What to check next",
    "fit": "Conflict",
}


@click.command("diagnose")
@options.model
@click.option("--cause", metavar="NODE", help="This whole node, in place of the marked causes.")
@click.option("--state", metavar="STATE", help="One state of that node, against all its others.")
@click.option(
    "--per-cost/--ignore-cost",
    default=True,
    help="Rank the checks by bits per unit of cost (the default), or by bits alone.",
)
@findings.options
@options.triangulation("quick")
@options.at
@options.common
@pass_invocation
def command(
    run: Invocation,
    model: Path,
    cause: str | None,
    state: str | None,
    per_cost: bool,
    triangulation: str,
) -> None:
    """Print the likely causes in MODEL, why, and what to do or check next.

    Nodes and states go by their identifiers. Only the findings given here apply.
    "was" is a cause's probability before the last of them.
    """
    if state is not None and cause is None:
        raise Refusal("--state needs --cause, to say whose state it is.")
    network = run.open(model)
    evidence = run.findings(network)
    network = at_present(network, evidence, run.at, cause)
    question = named_question(network, cause, state, per_cost)

    engine = compile_network(network, triangulation=triangulation, memory_mb=run.memory_mb)
    if run.as_json:
        run.print(values := diagnosis_with_action(engine, evidence, question), ())
        missing = values["unavailable"]
    else:
        found, parts = begin_diagnosis(engine, network, evidence, question)
        if has_choice(network, evidence):
            parts["what_to_do"] = exact_part(what_to_do, network, evidence, question)
        parts = {name: parts[name] for name in _TITLES if name in parts}
        if guides_checks(network, evidence, question):
            del parts["advice"]
        print_lines(_causes(found))
        missing = {}
        for name, ready in as_ready(engine, parts):
            if isinstance(ready, Unavailable):
                missing[name] = ready.reason
            if lines := list(_part(_TITLES[name], ready)):
                print_lines(lines)
    for name, reason in missing.items():
        if name != "combination":
            raise Refusal(f"Part of the diagnosis is missing. {reason}")


def _causes(found: Diagnosis) -> Iterator[str]:
    if not found.exact:
        yield "These are estimates, since continuous nodes are sampled."
    legend = "" if found.causes[0].before is None else ' ("was" is before the last finding)'
    yield f"{causes_title(found.causes, found.totals)}{legend}"
    entries = listed(found.causes, found.totals, _LISTED_AT_MOST, found.causes[:1])
    for each in entries:
        was = "" if each.before is None else f" (was {percent(each.before)})"
        yield f"{percent(each.probability):>8}  {entry_label(each)}{was}"
    yield from _more(left_out(found.causes, entries))


def _part(title: str, part: object) -> Iterator[str]:
    match part:
        case Unavailable(reason):
            yield from ("", f"{title}: not available. {reason}")
        case Combination():
            yield part.sentence
        case Advice():
            yield from _advice(part)
        case WhatToDo():
            yield from _what_to_do(part)
        case Why():
            yield from _why(part)
        case ConflictSummary():
            yield from ("", f"Conflict {part.conflict:z.2f}: {part.sentence or part.summary}")


def _why(why: Why) -> Iterator[str]:
    yield from ("", why.title, *why.sentences)
    for impact in why.impact:
        ratio = f" ({impact.ratio_name} {impact.ratio_text})" if impact.has_own_weight else ""
        yield f"{impact.effect_text:>19}  {impact.finding}{ratio}"


def _what_to_do(advice: WhatToDo) -> Iterator[str]:
    yield from ("", "What to do", advice.sentence)
    yield from filter(None, [advice.thresholds, *advice.caveats, advice.verdict])
    useful = [check for check in advice.checks if check.changes_action]
    for check in useful[:_LISTED_AT_MOST]:
        yield f"  {' · '.join(filter(None, [check.label, check.cost_text, check.note]))}"
        yield from (f"{'':6}{each.label}: {each.text}" for each in check.results if each.text)
    yield from _more(len(useful) - _LISTED_AT_MOST)
    yield from filter(None, [advice.idle_text(_LISTED_AT_MOST)])


def _advice(advice: Advice) -> Iterator[str]:
    yield from ("", "What to check next")
    if advice.checks:
        yield advice.order
    if advice.is_estimate:
        yield advice.caveat
    for check in advice.checks[:_LISTED_AT_MOST]:
        told = (
            information(check.bits) if check.bits_error is None else f"≈{information(check.bits)}"
        )
        cost = f" · {check.cost_text}" if check.cost_text else ""
        yield f"{told:>13}  {check.label}{cost}"
        yield from (f"{'':17}{r.label}: {r.shift.text}" for r in check.results if r.shift)
    yield from _more(len(advice.checks) - _LISTED_AT_MOST)
    yield from filter(None, [advice.verdict])


def _more(count: int) -> Iterator[str]:
    if count > 0:
        yield f"  {and_more(count)}, which --json lists"
