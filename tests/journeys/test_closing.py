"""Closing a window loses nothing, and leaves nothing behind."""

import weakref
from threading import Event

from PySide6.QtCore import QObject
from shiboken6 import delete

from jtdesk import load, save
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.editing.versions import save_version
from jtdesk.ui.widgets.deferred import Deferred
from tests.journeys.user import wait_until
from tests.networks import clinic


def test_closing_waits_for_a_version_that_is_being_kept(user, tmp_path):
    path, gate = tmp_path / "clinic.jtdesk", Event()
    save(clinic(), path)
    user.open_file(path)
    user.document.start(Priority.FILE, "", lambda _: gate.wait(10), str, str)
    save_version(user.document, "First", "")
    is_closed = user.window.close()
    gate.set()
    assert not is_closed
    user.settle()
    user.answer("Save")
    assert not user.workspace.windows
    assert [each.name for each in load(path).versions] == ["First"]


def test_a_closed_model_is_freed_while_the_user_works_on(user):
    user.start_with(clinic())
    closed, document = user.window, weakref.ref(user.document)
    user.launch()
    closed.close()
    del closed
    wait_until(lambda: document() is None)


def test_deferred_work_goes_with_its_owner(qapp):
    owner, work = QObject(), lambda: 1 / 0
    Deferred(owner, work)()
    work = weakref.ref(work)
    delete(owner)
    qapp.processEvents()
    assert work() is None
