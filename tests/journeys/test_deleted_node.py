from tests.networks import clinic
from tests.ui.diagnosis.reader import Reader


def test_a_new_node_inherits_neither_the_belief_nor_the_role_of_a_deleted_one(user, spy):
    user.start_with(clinic())
    user.add_node("Rash", 80, 80)
    user.fill_table("Rash", 7)
    panel = Reader(user)
    panel.click("Pick a node")
    user.type("rash\n")
    user.turn_to(user.window)
    assert panel.lines[:2] == ["Probability of Rash", "Rash 7.0% was 50%"]
    user.is_hasty = True
    with spy.holding():
        user.select("Rash")
        user.press("Del")
        user.add_node("Fever", 80, 80)
        # The beliefs on show are still those from before the deletion.
        assert "Rash" in user.document.answer.network.by_name
        assert user.document.answer.of(user.node("Fever")) is None
    user.is_hasty = False
    user.settle()
    assert "50" in user.reads("Fever")
    assert "Pick a node" in panel.text and "Probability of Fever" not in panel.text
