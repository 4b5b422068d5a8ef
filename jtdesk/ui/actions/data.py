"""Work on many cases, in the Analyse menu."""

from functools import partial

from jtdesk.ui.actions.action import Action, app_action, has_nodes, network_action
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.context import Context


def _show_page(tab: str | None, context: Context) -> None:
    """Without a tab, ask for a case file."""
    # Imported on first use, to keep the launch short.
    from jtdesk.ui.data.page import DataPage

    if tab is None:
        context.get(DataPage).choose_file()
    else:
        context.get(DataPage).turn_to(tab)


def _start_model(context: ActionContext) -> None:
    from jtdesk.ui.actions.model_from_cases import choose_cases

    choose_cases(context)


def _can_learn(context: Context) -> bool:
    return has_nodes(context) and not context.document.network.is_undirected


DATA = (
    network_action(
        "open_cases",
        "&Open a case file…",
        partial(_show_page, None),
        ("Ctrl+Shift+B",),
        terms="data set, dataset, CSV, import data, visits, work orders",
    ),
    network_action(
        "batch",
        "Batch: &answer every case",
        partial(_show_page, "Batch"),
        terms="predict, classify, score",
    ),
    Action(
        "learn",
        "&Learn from cases",
        partial(_show_page, "Learn"),
        is_enabled=_can_learn,
        terms=(
            "EM, expectation maximisation, expectation maximization, parameter learning, "
            "maximum likelihood, train, fit to data"
        ),
    ),
    Action(
        "suggest_arcs",
        "Su&ggest arcs",
        partial(_show_page, "Arcs"),
        is_enabled=_can_learn,
        terms="structure learning, hill climbing, BIC, tiers, causal discovery",
    ),
    network_action(
        "validate",
        "&Validate on cases",
        partial(_show_page, "Validate"),
        terms=(
            "cross-validation, k-fold, ROC, AUC, confusion matrix, accuracy, calibration "
            "curve, Brier score, sensitivity and specificity, threshold, PPV, NPV"
        ),
    ),
    network_action(
        "simulate",
        "Si&mulate cases",
        partial(_show_page, "Simulate"),
        terms="generate data, forward sampling, synthetic data",
    ),
)
START = app_action(
    "start_from_cases",
    "Start from a case &file…",
    _start_model,
    terms="new model from data, learn a network from data, discretise columns, discretize columns",
)
