"""Saving does not wait for other work on files."""

from threading import Event

import jtdesk
from jtdesk.document.editing.versions import save_version
from jtdesk.document.files.model_file import EXPORTING
from tests.journeys.user import wait_until
from tests.networks import clinic


def test_a_version_and_a_save_pass_a_running_export(user, tmp_path):
    path, gate = tmp_path / "clinic.jtdesk", Event()
    jtdesk.save(clinic(), path)
    user.open_file(path)
    user.fill_table("Smoker", "12")
    export = user.document.files.start(EXPORTING, lambda _: gate.wait(20), str, str)
    try:
        save_version(user.document, "First", "")
        wait_until(lambda: user.document.network.versions)
        user.window.saving.save()
        wait_until(lambda: not user.document.history.is_modified)
        assert export in user.document.jobs
    finally:
        gate.set()
    assert jtdesk.load(path).table(0).probabilities[0, 0] == 0.12
