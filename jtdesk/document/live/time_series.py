"""The beliefs over all steps, kept current. Moving to another step restarts nothing."""

from collections.abc import Callable
from typing import TypeVar

from jtdesk.analysis.time_series import AllSeries, filtered_series, read_series
from jtdesk.document.background.scheduler import Priority, Work
from jtdesk.document.document import Document
from jtdesk.document.live.query import LiveQuery, NetworkInput

_Value = TypeVar("_Value")


def series_query(document: Document) -> LiveQuery[AllSeries]:
    """The document's one query for the series of all timed nodes. It is always wanted.

    Its value is None without time or without beliefs.
    """

    def inputs() -> object:
        answer = None if document.moment.is_filtered else document.answer
        return answer and (answer.stamp, answer.is_partial)

    def compute() -> Work[AllSeries | None] | None:
        answer, findings = document.answer, document.network.findings
        if document.moment.is_filtered:
            return document.bind(
                Priority.SERIES, lambda engine, _, done: filtered_series(engine, findings, done)
            )
        if answer is None or answer.is_partial:
            return None
        return lambda _: read_series(answer.network, answer.beliefs)

    if (query := vars(document).get("_series")) is None:
        query = vars(document)["_series"] = query_over_steps(document, inputs, compute)
        query.want(True)
    return query


def query_over_steps(
    document: Document,
    inputs: Callable[[], object],
    compute: Callable[[], Work[_Value | None] | None],
) -> LiveQuery[_Value]:
    """It also depends on the model, all its findings and whether later ones count."""

    def all_inputs() -> object:
        if (network := document.network).timeline is None:
            return None
        asked = NetworkInput(network), network.findings, document.moment.is_filtered
        return asked, document.problem is None, inputs()

    query: LiveQuery[_Value] = LiveQuery(
        document,
        all_inputs,
        lambda: compute() if document.network.timeline and document.answer else None,
        Priority.SERIES,
        "Following the steps…",
        lambda: not document.is_answering,
    )
    document.listen(query.follow)
    return query
