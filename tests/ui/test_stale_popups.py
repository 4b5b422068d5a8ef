from PySide6.QtWidgets import QApplication

from jtdesk.model.edits.nodes import remove_nodes, rename_node
from tests.networks import clinic


def test_a_picker_closes_once_a_node_that_it_may_offer_is_gone(user):
    user.start_with(clinic())
    user.select("Cancer")
    user.window.menus["add_arc"].trigger()
    user.document.edit("Rename", lambda network: rename_node(network, 0, "Smokes"))
    assert QApplication.activePopupWidget() is not None
    user.document.edit("Delete", lambda network: remove_nodes(network, [0]))
    assert QApplication.activePopupWidget() is None
