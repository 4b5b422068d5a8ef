from tests.analysis.test_far_values import fever


def test_the_warning_lasts_as_long_as_the_value(user):
    user.start_with(fever())
    user.document.select([user.node("Temperature").key])
    user.press("O")
    user.type("101\n")
    user.click_state("Flu", "yes")
    assert "far outside what this model expects" in user.told
    user.press("Ctrl+Z", "Ctrl+Z")
    assert not user.document.messages
