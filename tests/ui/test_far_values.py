from PySide6.QtCore import QRectF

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

    user.press("Ctrl+Shift+Z")
    banner = QRectF(user.window.banner.geometry())
    assert not any(banner.intersects(user.box(each)) for each in ("Flu", "Temperature"))
    user.push("Dismiss")
    user.click_state("Flu", "yes")
    assert not user.told
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z")
    assert "far outside" in user.told
