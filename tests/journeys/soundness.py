"""What must hold whatever a user does, and a run of random actions that checks it."""

import ctypes
import faulthandler
import gc
import logging
import sys
import threading
import time
import traceback
from contextlib import ExitStack, contextmanager
from dataclasses import fields, is_dataclass, replace
from typing import NamedTuple
from unittest import mock

import numpy as np
import psutil
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from jtdesk.engine.engine import compile_network
from jtdesk.files.native.codec import decode, encode
from jtdesk.files.native.version_content import settled
from jtdesk.model.change import Change, compare
from jtdesk.model.errors import CancelledError, JtdeskError, TooWideError
from jtdesk.model.node import NodeKind
from jtdesk.model.validation import validate
from tests.document.bench import PATIENCE
from tests.journeys.freshness import check_panels
from tests.journeys.user import wait_until

BURST = 25
"""Actions between two checks."""


def ramble(rambler, count, on_fault, patience=PATIENCE):
    """`on_fault` gets each fault's traceback. A hang prints every stack and ends the process."""

    def tell(error):
        on_fault(f"{''.join(traceback.format_exception(error))}After: {'; '.join(rambler.trail)}")

    with _catching(tell):
        for done in range(1, count + 1):
            faulthandler.dump_traceback_later(patience, exit=True, file=sys.__stderr__)
            try:
                rambler.act()
                if done % BURST == 0 or done == count:
                    rambler.settle()
                    for window in rambler.workspace.windows:
                        check_model(window.document.network)
                        rambler.tally.update(f"checked {each}" for each in check_beliefs(window))
            except Exception as error:
                tell(error)
        rambler.leave()


@contextmanager
def _catching(tell):
    """The application logs what it did not expect, on any thread, and carries on."""
    handler, logger = logging.Handler(logging.ERROR), logging.getLogger("jtdesk")
    handler.emit = lambda record: tell(record.exc_info[1])
    with ExitStack() as stack:
        for owner, hook in ((threading, "excepthook"), (sys, "unraisablehook")):
            stack.enter_context(mock.patch.object(owner, hook, lambda it: tell(it.exc_value)))
        logger.addHandler(handler)
        stack.callback(logger.removeHandler, handler)
        stack.callback(faulthandler.cancel_dump_traceback_later)
        yield


def check_model(network):
    network, _ = settled(network)  # As a save does.
    reopened = decode(encode(validate(network)), "reopened")
    assert reopened == network, f"Saving changed {_difference(network, reopened, 'network')}"


def _difference(old, new, place):
    """The innermost part that differs."""
    parts = {}
    if is_dataclass(old) and type(old) is type(new):
        parts = {f.name: (getattr(old, f.name), getattr(new, f.name)) for f in fields(old)}
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        parts = dict(enumerate(zip(old, new, strict=True)))
    for name, (before, after) in parts.items():
        if np.any(before != after):
            return _difference(before, after, f"{place}.{name}")
    return f"{place} from {old!r} to {new!r}"


def check_beliefs(window):
    """Gives the place of each number that was compared."""
    document, model = window.document, window.document.network
    network = document.moment.unrolled(replace(model))  # Afresh, and not from a cache.
    if not window.has_model or isinstance(document.problem, CancelledError | TooWideError):
        return []
    if document.answer is not None:
        answered = document.answer.network
        stale = compare(answered.template or answered, model) & (Change.TABLES | Change.STRUCTURE)
        assert not stale, "The beliefs are those of an earlier model."
    if document.settings.allows_estimates:
        return []
    try:
        engine = compile_network(network, triangulation="quick")
        engine.beliefs(model.findings)
        expected = engine.beliefs(network.findings)
    except JtdeskError:
        expected = None
    assert not document.is_overdue, "The beliefs are still dimmed."
    for node in network.present_nodes:
        card = window.canvas.cards[model.locate(node.key)[0]]
        if expected is None:
            assert card.beliefs is card.curve is None, "Beliefs are shown where there are none."
        elif node.is_continuous and expected.density(node.key) is None:
            above = map(network.node, network.with_ancestors([node.key]))
            assert any(each.definition.problem for each in above), f"“{node.label}” has no density."
            assert card.curve is None, f"“{node.label}” shows a density, but has no sound formula."
        elif node.is_continuous:
            true = expected.density(node.key).moments
            is_right = card.curve.density.moments == pytest.approx(true, abs=1e-6 + 0.03 * true[1])
            assert is_right, f"“{node.label}” shows {card.curve.spread}, not {true}."
        elif node.kind is not NodeKind.CHANCE:
            _check_utilities(document.answer.prospect(node), node, expected.strategy)
        else:
            true = [expected.of(node.key)[node.state_positions[key]] for key in card.states]
            is_right = card.beliefs == pytest.approx(true, abs=1e-6)
            assert is_right, f"“{node.label}” shows {card.beliefs}, not {true}."
    if expected is None:
        return []
    return ["canvas"] * len(network.present_nodes) + check_panels(window, engine, expected)


def _check_utilities(shown, node, strategy):
    is_utility = node.kind is NodeKind.UTILITY
    true = [strategy.utilities[node.key]] if is_utility else strategy.options[node.key].utilities
    if strategy.exact:
        figures = [shown.utilities[key] for key in node.state_keys]
        assert figures == pytest.approx(true, nan_ok=True), "An expected utility is wrong."


class Remains(NamedTuple):
    """What is left once every window is closed."""

    documents: int
    widgets: int
    threads: int
    objects: int
    megabytes: int
    in_use: float
    """The megabytes that malloc has handed out. The rest of its heap is free, but in fragments."""
    modules: int


class _Mallinfo(ctypes.Structure):
    _fields_ = [(f"field{at}", ctypes.c_size_t) for at in range(10)]


def _in_use():
    (mallinfo := ctypes.CDLL(None).mallinfo2).restype = _Mallinfo
    info = mallinfo()
    return round((info.field4 + info.field7) / 1e6, 1)  # hblkhd and uordblks


def remains(documents, seconds=10):
    """The application gets this long to clear up by itself: nothing here collects garbage.

    `documents` is a weak set, since frozen objects are hidden from the collector's lists.
    """

    def threads():
        return sum(each.name.startswith("jtdesk") for each in threading.enumerate())

    deadline = time.monotonic() + seconds
    while (threads() or documents) and time.monotonic() < deadline:
        QTest.qWait(200)
    wait_until(lambda: True)
    megabytes = psutil.Process().memory_info().rss // 10**6
    widgets = len(QApplication.allWidgets())
    objects = len(gc.get_objects()) + gc.get_freeze_count()
    return Remains(
        len(documents), widgets, threads(), objects, megabytes, _in_use(), len(sys.modules)
    )
