from dataclasses import replace

import pytest

from tests.networks import clinic


@pytest.mark.parametrize("typed", ["x-r", "ray chest", "chestx", "XRAY"])
def test_a_node_is_found_by_title_or_identifier_with_or_without_punctuation(user, typed):
    network = clinic()
    nodes = (replace(n, title="Chest X-ray") if n.name == "Xray" else n for n in network.nodes)
    user.start_with(replace(network, nodes=tuple(nodes)))
    user.press("Ctrl+K")
    user.type(f"{typed}\n")
    assert user.document.selection.nodes == (user.node("Chest X-ray").key,)
