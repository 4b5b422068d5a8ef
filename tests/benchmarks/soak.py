"""Drives the window with seeded random actions, and looks for faults and for growth.

    python -m tests.benchmarks.soak [FIRST_SEED [SEEDS [ACTIONS_PER_SEED]]]

By default that is 10,000 actions. Every window is closed after each seed. A seed fixes the choices
but not the engine's timing, so a fault comes with the actions that led to it.
"""

import faulthandler
import os
import sys
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from jtdesk.ui.actions.catalogue import ACTIONS
from jtdesk.ui.shell.app import prepare
from jtdesk.ui.shell.garbage_collection import freeze_later_imports
from tests.journeys.rambler import Rambler
from tests.journeys.soundness import ramble, remains

LARGE_NODES = 300
MOST_GROWTH = {"objects": 2000, "in_use": 2}
"""From one seed to the next, while the caches, which are all bounded, still fill."""


def _print_warning(_kind, _context, text):
    if not text.startswith(("This plugin does not support", "Mouse event at")):
        print(text, flush=True)


def _usual_growth(left, name):
    """Without the seeds in which a library was loaded on first use."""
    pairs = [(old, new) for old, new in pairwise(left) if new.modules - old.modules < 10]
    return median([getattr(new, name) - getattr(old, name) for old, new in pairs] or [0])


def main(first_seed=0, seeds=10, count=1000):
    faulthandler.enable()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.excepthook = lambda *_: None  # The application logs it, and the log is watched.
    qInstallMessageHandler(_print_warning)
    faults, tally, left = Counter(), Counter(), []

    def on_fault(text):
        place = tuple(line for line in text.splitlines() if line.startswith("  File"))[-2:]
        faults[place] += 1
        if faults[place] == 1:
            print(f"FAULT {text}\n", flush=True)

    with TemporaryDirectory() as top:
        os.environ["JTDESK_HOME"] = os.environ["HOME"] = top
        dispatcher = prepare(QApplication([]))
        freeze_later_imports()
        for seed in range(first_seed, first_seed + seeds):
            start, folder = time.monotonic(), Path(top, str(seed))
            folder.mkdir()
            os.environ["JTDESK_HOME"] = str(folder / "home")
            with Rambler(dispatcher, seed, folder, LARGE_NODES) as rambler:
                ramble(rambler, count, on_fault)
            tally += rambler.tally
            left.append(remains(rambler.documents))
            print(f"seed {seed}: {time.monotonic() - start:.0f} s, {left[-1]}", flush=True)
        QApplication.clipboard().clear()

    print({kind: times for kind, times in tally.items() if not kind.startswith("action ")})
    print("Never chosen:", *(each.name for each in ACTIONS if not tally[f"action {each.name}"]))
    has_grown = any(each.documents or each.widgets or each.threads for each in left) or any(
        _usual_growth(left, name) > most for name, most in MOST_GROWTH.items()
    )
    print(f"{seeds * count} actions, {faults.total()} faults, {'' if has_grown else 'no '}growth")
    return bool(faults) or has_grown


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
