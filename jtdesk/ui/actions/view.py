"""The View and Panels menus."""

from functools import partial

from jtdesk.document.update import Update
from jtdesk.text.phrases import RareStyle, rare_style, use_rare_style
from jtdesk.ui.actions.action import Action, Keys, app_action
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.panel_catalogue import PANELS
from jtdesk.ui.replies.comments_panel import CommentsPanel
from jtdesk.ui.settings import remember
from jtdesk.ui.widgets.text_size import PERCENTS, chosen_percent, fixed_sizes_following
from jtdesk.ui.widgets.theme import THEMES, apply_theme, chosen_theme

_PANEL_TERMS = {
    "Evidence": "observations, findings, symptoms",
    "Cases": "scenarios, patients",
    "Outline": "marginals, node list, tree view",
    "Table": "CPT, conditional probability table, NPT, prior, parameters, probabilities",
    "Factors": "potentials, Markov random field, MRF",
    "Node": "properties, states, unit, identifier, cost",
    "Problems": "errors, warnings, check the model",
    "Expectations": "tests, assertions, regression tests",
    "History": "versions, revisions, changes",
    "Diagnosis": (
        "posterior, posterior probability, differential diagnosis, value of information, VOI, "
        "mutual information, information gain, entropy, next test, troubleshooting, conflict"
    ),
    "Sensitivity": "tornado, tornado diagram, sensitivity analysis, credible interval, error bars",
    "Over time": "time series, trend, chart, filtering, smoothing, forecast",
    "Compare": "compare cases, what-if, scenarios",
}


def _show_panel(kind: type[Panel], context: ActionContext) -> None:
    context.show_panel(kind)


def _suits_model(kind: type[Panel], context: ActionContext) -> bool:
    if kind.needs_time:
        return context.document.network.timeline is not None
    if kind is CommentsPanel:
        return bool(context.document.network.comments)
    return not kind.replaces_in_markov_field or context.document.network.is_undirected


def _panels_on(side: Side) -> tuple[Action, ...]:
    return tuple(
        Action(
            f"panel_{kind.title.lower()}",
            kind.title,
            partial(_show_panel, kind),
            (kind.shortcut,) if kind.shortcut else (),
            is_enabled=partial(_suits_model, kind),
            is_occasional=True,
            terms=_PANEL_TERMS.get(kind.title, ""),
        )
        for kind in PANELS
        if kind.side is side
    )


def _use_theme(name: str, context: ActionContext) -> None:
    remember("theme", name)
    apply_theme()


def _is_theme(name: str, context: ActionContext) -> bool:
    return chosen_theme() == name


def _use_rare_style(style: RareStyle, context: ActionContext) -> None:
    remember("rare_beliefs", style.name)
    use_rare_style(style)
    for each in context.workspace.windows:
        each.document.notify(Update.MODEL | Update.FINDINGS | Update.BELIEFS | Update.SELECTION)


def _is_rare_style(style: RareStyle, context: ActionContext) -> bool:
    return rare_style() is style


def _use_text_size(percent: int, context: ActionContext) -> None:
    remember("text_size", str(percent))
    with fixed_sizes_following():
        apply_theme()
    for each in context.workspace.windows:
        each.docks.fit_to_text()


def _step_text_size(step: int, context: ActionContext) -> None:
    at = PERCENTS.index(chosen_percent()) + step
    if 0 <= at < len(PERCENTS):
        _use_text_size(PERCENTS[at], context)


ZOOM = (
    Action("zoom_in", "Zoom &in", lambda c: c.canvas.zoom_step(1), (Keys.ZoomIn, "Ctrl+=")),
    Action("zoom_out", "Zoom &out", lambda c: c.canvas.zoom_step(-1), (Keys.ZoomOut,)),
    Action("actual_size", "&Actual size", lambda c: c.canvas.zoom_to(1), ("Ctrl+1",)),
    Action("fit", "&Fit to window", lambda c: c.canvas.fit(), ("Ctrl+0",)),
)
PANEL_SECTIONS = (
    (Action("canvas", "&Canvas", lambda c: c.canvas.setFocus(), ("F6",)),),
    *map(_panels_on, Side),
    (
        Action(
            "hide_panels",
            "Hide the pane&ls",
            lambda c: c.docks.toggle(),
            ("F11",),
            is_checked=lambda c: c.docks.are_hidden,
        ),
        Action("reset_panels", "&Reset panels", lambda c: c.docks.reset()),
    ),
)
TEXT_SIZE = (
    app_action("larger_text", "&Larger text", partial(_step_text_size, 1), ("Ctrl+Alt+=",)),
    app_action("smaller_text", "&Smaller text", partial(_step_text_size, -1), ("Ctrl+Alt+-",)),
    app_action(
        "usual_text",
        "&Reset the text size",
        partial(_use_text_size, 100),
        detail=lambda _: None if chosen_percent() == 100 else f"now {chosen_percent()}%",
    ),
)
RARE_STYLES = tuple(
    Action(
        f"rare_{style.name.lower()}",
        f"Rare beliefs as {style.value}",
        partial(_use_rare_style, style),
        is_checked=partial(_is_rare_style, style),
    )
    for style in RareStyle
)
THEME_CHOICES = tuple(
    app_action(
        f"theme_{name.lower()}",
        f"&{name} theme",
        partial(_use_theme, name),
        is_checked=partial(_is_theme, name),
    )
    for name in THEMES
)
