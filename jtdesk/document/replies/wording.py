"""Questions, answers and comments in words."""

from collections.abc import Sequence

from jtdesk.document.table_editing.questions import Pieces, how_many, where
from jtdesk.model.network import Network
from jtdesk.model.numeric_states import number_text, with_unit
from jtdesk.model.recipes.published.lines import figure
from jtdesk.model.replies.applicability import in_words, node_of
from jtdesk.model.replies.questions import FormQuestion, NodeQuestions, state_text
from jtdesk.model.reply import QUARTILES, Comment, Conditions, Estimate, Seen
from jtdesk.text.probabilities import Scale

_MOST_SPELT_OUT = 3
"""With more parents, a line of a recipe names only how it departs from the baseline."""


def _named(network: Network, given: Conditions) -> list[tuple[str, str]]:
    nodes = ((network.node(key), state, value or 0) for key, state, value in given)
    return [
        (
            n.label,
            with_unit(number_text(x), n.unit) if state is None else state_text(n, n.state(state)),
        )
        for n, state, x in nodes
    ]


def sentence(about: NodeQuestions, question: FormQuestion, first: str = "") -> Pieces:
    """`first` names the baseline's question, if the reader has that at hand."""
    is_short = first and question.departure and len(question.given) > _MOST_SPELT_OUT
    cases = where(_named(about.network, question.departure if is_short else question.given))
    cases += [(f" and all else is as in {first}", False)] if is_short else []
    name, span = about.node.label, f" {about.measure}".rstrip()
    if about.measure == QUARTILES:
        return [
            ("Among cases" if cases else "Among all cases", False),
            *cases,
            (f", what is {name}?", False),
        ]
    if len(about.asked) == 1:
        return how_many(cases, name, about.parts[about.asked[0]], f"{span}?")
    return how_many(cases, name, "", "in each of these states?")


def row_name(about: NodeQuestions, question: FormQuestion) -> str:
    """Such as "Flu = yes, Age = old", or for a line of a recipe, "only Flu = yes"."""
    is_short = question.line is not None and len(question.given) > 1
    pairs = _named(about.network, question.departure if is_short else question.given)
    text = ", ".join(f"{node} = {state}" for node, state in pairs)
    return (f"only {text}" if text else "the baseline") if is_short else text


def number(about: NodeQuestions, value: float) -> str:
    is_measured = about.measure == QUARTILES
    return with_unit(figure(value, 4), about.node.unit) if is_measured else _percent(value)


def numbers(about: NodeQuestions, values: Sequence[float]) -> str:
    return ", ".join(f"{about.parts[at]} {number(about, values[at])}" for at in about.asked)


def _percent(value: float) -> str:
    return Scale.PERCENT.shown(value, 3)


def as_given(seen: Seen, estimate: Estimate) -> str:
    """An answer in the names that its author saw."""
    node, given = seen[estimate.node], in_words(seen, estimate.given)
    if estimate.measure == QUARTILES:
        said = "median {:g}, quartiles {:g} and {:g}".format(*estimate.numbers)
    else:
        pairs = zip(node.states, estimate.numbers, strict=True)
        said = ", ".join(f"{name} {_percent(x)}" for (_, name), x in pairs) + f" {estimate.measure}"
    return f"{node.name}{given and ' given '}{given}: {said.rstrip()}. {estimate.note}".rstrip()


def subject(network: Network, comment: Comment) -> str:
    """What a comment is about, with its node under its present name."""
    if comment.node is None:
        return "A case" if comment.case is not None else "The whole model"
    key = node_of(network, comment)
    name = comment.seen[comment.node].name if key is None else network.node(key).label
    return name + (", a row" if comment.row else ", in a case" if comment.case else "")


def circumstances(comment: Comment) -> list[str]:
    """Its row and its case, in the names that its author saw."""
    parts = ("Row", comment.row), ("Findings", comment.case)
    return [f"{lead}: {in_words(comment.seen, given)}." for lead, given in parts if given]
