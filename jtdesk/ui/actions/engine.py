"""The engine's part of the Analyse menu: the method, the memory budget and the junction tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from jtdesk.document.beliefs.settings import remember_memory_mb
from jtdesk.engine.options import EXACT_METHODS, METHOD_TITLES, USUAL_METHOD, memory_budget
from jtdesk.model.errors import FileError, TooWideError
from jtdesk.text.phrases import memory_size
from jtdesk.ui.actions.action import Action
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.widgets.menus import Entry

_BUDGETS_MB = (100, 250, 500, *(1000 * 2**power for power in range(10)))


def _use_method(context: ActionContext, method: str, may_estimate: bool = False) -> None:
    document = context.document
    document.recalculate(replace(document.settings, method=method, may_estimate=may_estimate))


def _methods(context: ActionContext) -> Iterator[Entry]:
    for method, title in METHOD_TITLES.items():
        text = f"{'Exact' if method in EXACT_METHODS else 'Estimate'}: {title}"
        is_chosen = method == context.document.settings.method
        yield text, partial(_use_method, context, method), is_chosen


def _use_budget(context: ActionContext, memory_mb: float | None) -> None:
    for each in context.workspace.windows:
        if each.has_model:
            each.document.recalculate(replace(each.document.settings, memory_mb=memory_mb))
    try:
        remember_memory_mb(memory_mb)
    except FileError as error:
        context.document.report(error)


def _budgets(context: ActionContext) -> Iterator[Entry]:
    import psutil  # The window opens without it.

    chosen, installed_mb = context.document.settings.memory_mb, psutil.virtual_memory().total / 1e6
    texts: dict[float | None, str] = {None: f"Automatic ({memory_size(memory_budget(None))})"}
    texts |= {mb: memory_size(mb * 1e6) for mb in _BUDGETS_MB if mb < installed_mb}
    for memory_mb, text in texts.items():
        yield text, partial(_use_budget, context, memory_mb), memory_mb == chosen


def _show_tree(context: ActionContext) -> None:
    # Imported on first use, to keep the launch short.
    from jtdesk.ui.junction_tree.panel import TreePanel

    context.show_panel(TreePanel)


TREE = Action(
    "junction_tree",
    "&Junction tree",
    _show_tree,
    ("Ctrl+J",),
    terms=(
        "join tree, clique tree, cliques, triangulation, moral graph, treewidth, message passing"
    ),
)
ENGINE = (
    Action(
        "method",
        "&Method",
        entries=_methods,
        terms="inference algorithm",
        entry_terms={
            "Estimate: Gibbs": "MCMC",
            "Estimate: Importance": "likelihood weighting, Monte Carlo",
            "Estimate: Loopy": "belief propagation",
            "Estimate: Mean": "variational inference",
        },
    ),
    Action("memory_budget", "Memory &budget", entries=_budgets),
    Action(
        "estimate",
        "Estimate the beliefs",
        lambda c: _use_method(c, c.document.settings.method, may_estimate=True),
        is_enabled=lambda c: isinstance(c.document.problem, TooWideError),
        terms="approximate inference",
        is_occasional=True,
    ),
    Action(
        "exact_beliefs",
        "Back to exact beliefs",
        lambda c: _use_method(c, USUAL_METHOD),
        is_enabled=lambda c: c.document.settings.allows_estimates,
        is_occasional=True,
    ),
    Action(
        "recalculate",
        "Work out the beliefs",
        lambda c: c.document.recalculate(c.document.settings),
        is_enabled=lambda c: c.document.problem,
        terms="propagate, update beliefs, compile",
        is_occasional=True,
    ),
)
