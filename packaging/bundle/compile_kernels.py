"""Compile every kernel, by using it, into a folder that goes into the bundle.

python compile_kernels.py FOLDER
"""

import contextlib
import gc
import io
import os
import sys
import tempfile
from importlib.resources import files

import processor

from jtdesk import Builder, save
from jtdesk.cli.main import main
from jtdesk.engine.options import METHODS, TRIANGULATIONS
from jtdesk.engine.warm_up import load_kernels
from jtdesk.inference import jit

EXAMPLES = files("jtdesk.resources") / "examples"


def run(*arguments: str) -> None:
    sys.argv = ["jtdesk", *arguments]
    try:
        main()
    except SystemExit as end:
        if end.code:
            raise


def use_everything(model: str) -> None:
    finding = ("-e", "Abnormal_X_ray=yes")
    for method in METHODS:
        run("query", model, *finding, "--method", method)
    for triangulation in TRIANGULATIONS:
        run("query", model, *finding, "--triangulation", triangulation, "--mpe")
    run("diagnose", model, *finding)
    run("sensitivity", model, *finding, "--target", "Lung_cancer=yes")
    run("simulate", model, "--missing", "0.3", "-o", "cases.csv")
    run("batch", model, "cases.csv", "--target", "Lung_cancer", "-o", "answers.csv")
    run("learn", model, "cases.csv", "-o", "learnt.jtdesk")


def use_gates_and_decisions() -> None:
    load_kernels()
    build, faults = Builder(), [f"F{at}" for at in range(30)]
    for name in faults:
        build.chance(name, ["yes", "no"], table=[0.01, 0.99], cause="yes")
    for at in range(40):
        build.chance(f"S{at}", ["yes", "no"], faults, noisy_or=[0.5] * len(faults), leak=0.01)
    save(build.network(), "sheet.jtdesk")
    finding = ("-e", "S0=yes", "-e", "S1=yes")
    run("diagnose", "sheet.jtdesk", *finding)
    run("sensitivity", "sheet.jtdesk", *finding, "--target", "F0=yes")
    run("decide", str(EXAMPLES / "oil.jtdesk"))
    run("diagnose", str(EXAMPLES / "chest.jtdesk"))


def use_a_long_series() -> None:
    build = Builder(steps=250)
    lasts = [[0.9, 0.1], [0.1, 0.9]]
    build.chance("Worn", ["yes", "no"], ["Worn@-1"], table=lasts, first=[0.1, 0.9], cause="yes")
    build.chance("Noisy", ["yes", "no"], ["Worn"], table=lasts)
    save(build.network(), "series.jtdesk")
    run("diagnose", "series.jtdesk", *(f"-eNoisy@{step}=yes" for step in range(250)))


def unused_kernels() -> list[str]:
    from numba.core.dispatcher import Dispatcher

    kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
    ours = [each for each in kernels if each.py_func.__module__.startswith("jtdesk.")]
    return [each.__name__ for each in ours if each.stats.cache_path and not each.signatures]


if __name__ == "__main__":
    os.environ.update(processor.numba_settings(), NUMBA_CACHE_DIR=sys.argv[1])
    jit.LONGEST_INTERPRETATION = 0
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        use_everything(str(EXAMPLES / "clinic.jtdesk"))
        use_gates_and_decisions()
        use_a_long_series()
    if unused := unused_kernels():
        sys.exit(f"Nothing here uses these kernels: {', '.join(unused)}")
