from jtdesk.ui.help.guide import GuidePanel
from tests.journeys.user import wait_until
from tests.networks import clinic
from tests.ui.diagnosis.reader import Reader


def steps_done(user):
    user.settle()
    user.settle()
    return user.window.findChild(GuidePanel).done


def test_each_step_moves_on_only_when_it_is_done(user):
    user.push("Start the guide")
    user.select("Smoker")
    assert steps_done(user) == 0
    user.click_state("Short of breath", "yes")
    assert steps_done(user) == 1
    user.click_state("Smoker", "yes")
    assert steps_done(user) == 1
    Reader(user).click("Lung cancer")
    assert steps_done(user) == 2
    assert user.table_row(0)[:2] == ["yes", "10%"]
    user.click_state("Smoker", "yes")
    assert steps_done(user) == 2
    user.select("Lung cancer")
    user.click_cell(0, 0)
    user.type("30\n")
    assert steps_done(user) == 3
    user.push("Close the guide")
    assert not user.window.findChild(GuidePanel).isVisible()


def test_the_offer_stands_until_it_is_answered(user):
    user.launch()
    user.push("Dismiss the guide")
    assert user.button("Start the guide") is None
    user.launch()
    assert user.button("Start the guide") is None


def test_the_help_menu_leaves_an_open_model_alone(user):
    user.start_with(clinic())
    first, network = user.window, user.document.network
    user.menu("Help", "Guide")
    wait_until(lambda: len(user.workspace.windows) == 2)
    assert user.workspace.windows[1].findChild(GuidePanel).isVisible()
    assert first.document.network is network and first.findChild(GuidePanel) is None
