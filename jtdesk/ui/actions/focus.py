"""The focus view's entries in the View menu."""

from jtdesk.ui.actions.action import Action, node_action

FOCUS = (
    node_action(
        "focus_on_node",
        "Show &only a node's neighbours",
        lambda c: c.canvas.focus.show(c.document.selection.node),
        ("Z",),
    ),
    Action(
        "focus_on_causes",
        "Show only &causes and findings",
        lambda c: c.canvas.focus.show(None),
        ("Shift+Z",),
        is_enabled=lambda c: c.canvas.focus.can_show_causes(),
        on_canvas=True,
    ),
    Action(
        "focus_next",
        "Show the next &part",
        lambda c: c.canvas.focus.turn_page(),
        ("PgDown",),
        is_enabled=lambda c: c.canvas.focus.has_pages,
        on_canvas=True,
        is_occasional=True,
    ),
    Action(
        "leave_focus",
        "Show a&ll nodes",
        lambda c: c.canvas.focus.leave(),
        is_enabled=lambda c: c.canvas.focus.is_on,
        is_occasional=True,
    ),
)
