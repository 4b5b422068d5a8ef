"""Times the first launch and the first query after an install, and later ones.

    python -m tests.benchmarks.first_minute

Each "first" run gets an empty kernel cache. The window needs a display; Xvfb will do.
"""

import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.shared_data import SHARED

EXAMPLES = Path(__file__).resolve().parents[2] / "resources" / "examples"

_PYAGRUM = """
import sys, pyagrum
network = pyagrum.loadBN(sys.argv[1])
engine = pyagrum.LazyPropagation(network)
engine.setEvidence({"HRBP": "HIGH"})
engine.makeInference()
for name in network.names():
    print(name, engine.posterior(name).tolist())
"""

# Clicks twice a second from the first whole diagnosis until the kernels are compiled.
_WINDOW = """
import os, statistics, sys, time
from PySide6.QtCore import QTimer
from jtdesk.cli.main import main
from jtdesk.inference import jit
from jtdesk.ui.diagnosis.panel import DiagnosisPanel
from jtdesk.ui.shell.window import Window

began, clicks, beats, seen = float(os.environ["BEGAN"]), [], [], {}
build = Window.__init__

def watched(window, *arguments):
    build(window, *arguments)
    document = window.document

    def beat():
        now = time.time()
        if document.answer is None:
            return
        seen.setdefault("first", now - began)
        beats.append(now)
        panel = window.findChild(DiagnosisPanel)
        if "action" not in seen and panel and panel.queries.decision.partial:
            seen["action"] = now - began
            print(f"the action after {seen['action']:.1f} s, ", end="")
        if not document.jobs:
            seen.setdefault("whole", now - began)
        if "whole" not in seen:
            return
        if "asked" in seen and not document.is_answering:
            clicks.append(now - seen.pop("asked"))
        elif "asked" not in seen and now - seen.get("last", 0) > 0.5:
            node = document.network.nodes[-1]
            document.toggle(node.key, node.state_keys[0])
            seen["asked"] = seen["last"] = now
        if clicks and not jit.may_interpret():
            stall = max(b - a for a, b in zip(beats, beats[1:]))
            usual, worst = statistics.median(clicks) * 1e3, max(clicks) * 1e3
            print(f"beliefs after {seen['first']:.2f} s, the diagnosis {seen['whole']:.1f} s,")
            print(f"  compiled after {now - began:.1f} s;")
            print(f"  meanwhile a click {usual:.0f} / {worst:.0f} ms, a stall {stall * 1e3:.0f} ms")
            sys.stdout.flush()
            os._exit(0)

    window.beat = QTimer(interval=2, timeout=beat)
    window.beat.start()

Window.__init__ = watched
main()
"""


def seconds(command, env):
    began = time.perf_counter()
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main(scratch):
    env = os.environ | {"JTDESK_HOME": str(scratch), "NUMBA_CACHE_DIR": str(scratch / "query")}
    alarm = scratch / "alarm.bif"
    alarm.write_bytes(gzip.decompress((SHARED / "networks" / "alarm.bif.gz").read_bytes()))
    ours = [sys.executable, "-m", "jtdesk", "query", alarm, "-e", "HRBP=HIGH"]
    first = seconds(ours, env)
    later, theirs = (
        statistics.median(seconds(command, env) for _ in range(7))
        for command in (ours, [sys.executable, "-c", _PYAGRUM, alarm])
    )
    print(f"query on alarm: first {first:.2f} s, later {later:.2f} s; pyAgrum {theirs:.2f} s")
    for model in (EXAMPLES / "chest.jtdesk", SHARED / "networks" / "hepar2.bif.gz"):
        for launch in ("first", "later"):
            print(f"{model.name}, {launch} launch: ", end="", flush=True)
            own = {"NUMBA_CACHE_DIR": str(scratch / model.name), "BEGAN": str(time.time())}
            subprocess.run([sys.executable, "-c", _WINDOW, model], env=env | own, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
