"""The main job from end to end, by mouse and keyboard alone."""

import pytest


def test_build_the_clinic_observe_the_x_ray_save_and_reopen(user, tmp_path):
    user.push("New model")
    user.add_node("Smoker", 110, 190)
    user.add_node("Tuberculosis", 330, 70)
    user.add_node("Lung cancer", 330, 310)
    user.add_node("Short of breath", 550, 150)
    user.add_node("Abnormal X-ray", 550, 290)
    for disease in ("Tuberculosis", "Lung cancer"):
        user.draw_arc("Smoker", disease)
        user.draw_arc(disease, "Short of breath")
    user.draw_arc("Short of breath", "Abnormal X-ray")
    assert "Provisional" in user.status

    user.fill_table("Smoker", 10)
    user.fill_table("Tuberculosis", "5%", 1)
    user.fill_table("Lung cancer", "1/10", "1,0")
    user.fill_table("Short of breath", 90, 70, 70, 10)
    user.fill_table("Abnormal X-ray", 85, 2)
    user.click_state("Abnormal X-ray", "yes")
    assert user.reads("Lung cancer") == "9.7%"
    assert user.card("Lung cancer").beliefs[0] == pytest.approx(0.0965877, abs=1e-7)
    assert user.card("Lung cancer").ticks[0] == pytest.approx(0.019)
    assert "Exact" in user.status and "Not saved" in user.status

    user.press("Ctrl+S")
    user.choose_file(tmp_path / "clinic")
    assert user.window.windowTitle() == "clinic – jtdesk"
    saved = user.document.network
    user.press("Ctrl+W")
    assert not user.workspace.windows

    user.launch()
    user.push("clinic.jtdesk")
    assert user.reads("Lung cancer") == "9.7%"
    assert user.document.network == saved


def test_build_and_consult_a_model_without_the_mouse(user):
    user.press("Ctrl+N")
    for title in ("Rain", "Wet grass"):
        user.press("N")
        user.type(f"{title}\n")
    user.press("A")
    user.type("rain\n")
    user.press("Ctrl+T")
    user.type("90\n10\n")
    user.press("Ctrl+PgUp")
    user.type("20\n")
    user.press("Ctrl+F")
    user.type("wet y\n")
    assert user.reads("Rain") == "69.2%"
    user.press("Ctrl+Z")
    assert user.reads("Rain") == "20.0%"
