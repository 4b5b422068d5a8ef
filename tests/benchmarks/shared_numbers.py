"""CPU seconds of sensitivity and of mending an expectation, as the wear example gets more steps."""

import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.expectations.suggestions import suggest
from jtdesk.analysis.expectations.verdicts import ExpectationChecker
from jtdesk.analysis.sensitivity.curve import sensitivity_curve
from jtdesk.analysis.sensitivity.gradient import sensitivities
from jtdesk.analysis.sensitivity.tornado import ParameterRange, tornado
from jtdesk.engine.engine import compile_network
from jtdesk.model.edits.time import set_steps
from jtdesk.model.expectations import Within
from jtdesk.model.findings import Case, Is
from jtdesk.model.unrolling import unroll

WEAR = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "wear.py"))["network"]


def timed(name: str, work: Callable[[], Any]) -> Any:
    start, result = time.process_time(), work()
    print(f"  {name} {time.process_time() - start:.3f}", end="", flush=True)
    return result


def measure(steps: int) -> None:
    """The vibration is normal in every third month, and the belief is that of the last."""
    flat = unroll(set_steps(WEAR, steps))
    signs = [flat.by_name[f"Vibration@{step}"] for step in range(0, steps, 3)]
    evidence, wear = {n.key: Is(n.state_keys[1]) for n in signs}, flat.by_name[f"Wear@{steps - 1}"]
    engine, target = (
        compile_network(flat, triangulation="quick"),
        Cause(wear.key, wear.state_keys[2]),
    )
    print(f"{steps:>5} steps:", end="")
    (found,) = timed("derivatives", lambda: sensitivities(engine, flat, evidence, [target]))
    number = timed("tornado", lambda: tornado(found, ParameterRange.ODDS, 6)).bars[0].parameter
    rivals = Cause(wear.key).states(flat)
    timed("curve", lambda: sensitivity_curve(engine, flat, evidence, number, target, rivals))
    wanted = Within(wear.key, wear.state_keys[2], 1.5 * found.belief)
    case = Case("Quiet", evidence, expectations=(wanted,))
    (failed,) = ExpectationChecker(flat).verdicts(engine, [case])
    others = list(ExpectationChecker(flat).verdicts(engine, flat.cases))
    timed("mends", lambda: list(suggest(engine, flat, failed, others)))
    print()


if __name__ == "__main__":
    for each in sys.argv[1:] or (24, 24, 100, 1000):
        measure(int(each))
