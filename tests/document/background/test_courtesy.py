from threading import Event, Thread

from jtdesk.document.background import courtesy
from jtdesk.document.background.courtesy import CourteousProgress, window_first


def test_a_stage_of_long_work_waits_for_the_window(monkeypatch):
    monkeypatch.setattr(courtesy, "_TURN_SECONDS", 0)
    monkeypatch.setattr(courtesy, "_LONGEST_WAIT", 60)
    shares, went_on = [], Event()
    stage = CourteousProgress(on_advance=shares.append).stage(0.5, 1)
    worker = Thread(target=lambda: (stage.advance(0.5), went_on.set()))
    with window_first():
        with window_first():
            worker.start()
        assert not went_on.wait(0.05)
    worker.join()
    assert shares == [0.75]
