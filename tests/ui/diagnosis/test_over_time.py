from jtdesk.document.moment import Moment
from jtdesk.model.address import address_of
from tests.analysis.test_advice_over_time import managed
from tests.temporal import forward_backward, wear
from tests.ui.diagnosis.reader import Reader


def turn_to(user, *moment):
    user.document.show(Moment(*moment))
    user.settle()


def test_the_diagnosis_follows_the_step_and_enters_findings_there(user):
    user.start_with(wear())
    reader = Reader(user)
    turn_to(user, 4)
    reader.click("yes", within="Sign (month 4)")
    assert list(user.document.findings) == [address_of(user.node("Sign").key, 4)]
    turn_to(user, 2)
    assert "Wear (month 2)" in reader.text and "Sign (month 4): yes" in reader.text
    assert f"{forward_backward(6, {4: 0})[1][2][0]:.0%}" in reader.text
    turn_to(user, 2, True)
    assert f"{forward_backward(6, {})[1][2][0]:.0%}" in reader.text
    assert "Sign (month 4)" not in reader.text


def test_the_next_open_decision_is_advised_on(user):
    user.start_with(managed(10))
    user.click_state("Healthy", "no")
    assert "Act (year 0)" in Reader(user).text


def test_every_panel_opens(user):
    for network in (managed(4), wear()):
        user.start_with(network)
        user.click_state("Survey" if network.decisions else "Sign", "yes")
        turn_to(user, 2)
        for panel in list(user.window.docks.panels):
            user.window.docks.show(panel)
            user.settle()
        assert user.document.answer is not None and not user.told
