"""Simulating, learning and answering the cases of a model with time, in CPU seconds.

python -m tests.benchmarks.sequences [STEPS CASES]...
"""

import csv
import sys
import tempfile
import time
import warnings
from pathlib import Path

import jtdesk
from tests.temporal import wear


def as_long(wide, path, steps):
    """Without Wear, so that it must be inferred."""
    with wide.open(encoding="utf-8-sig") as source, path.open("w") as out:
        out.write("machine,month,Duty,Sign\n")
        for at, row in enumerate(csv.DictReader(source)):
            out.writelines(f"M{at},{t},{row['Duty']},{row[f'Sign@{t}']}\n" for t in range(steps))


def timed(name, work, *arguments, **keywords):
    start = time.process_time()
    found = work(*arguments, **keywords)
    passes = f" ({found['passes']} passes)" if found.get("passes") else ""
    return f"{name} {time.process_time() - start:.2f}{passes}"


def measure(steps, count, folder):
    model, wide, long = wear(steps), folder / "wide.csv", folder / "long.csv"
    target = f"Wear@{steps // 2}"
    yield timed("simulate", jtdesk.simulate, model, count, output=wide)
    as_long(wide, long, steps)
    yield timed("count", jtdesk.learn, model, wide)
    yield timed("EM", jtdesk.learn, model, long)
    yield timed("batch", jtdesk.batch, model, long, target)
    yield timed("validate", jtdesk.validate, model, wide, target, without=["Wear"])


def main():
    warnings.simplefilter("ignore")
    sizes = [int(each) for each in sys.argv[1:]] or [24, 1000, 24, 10_000, 100, 100, 1000, 100]
    with tempfile.TemporaryDirectory() as folder:
        list(measure(24, 50, Path(folder)))
        for steps, count in zip(sizes[::2], sizes[1::2], strict=True):
            print(f"{steps} steps x {count}:", ", ".join(measure(steps, count, Path(folder))))


if __name__ == "__main__":
    main()
