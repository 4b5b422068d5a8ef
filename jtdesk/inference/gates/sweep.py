"""A planned sweep with the weights of one case."""

import numpy as np

from jtdesk.inference import jit
from jtdesk.inference.errors import Impossible
from jtdesk.inference.gates import kernels
from jtdesk.inference.gates.kernels import Reweightings, Work
from jtdesk.inference.gates.sweep_plan import SweepPlan
from jtdesk.inference.propagation.simd import aligned
from jtdesk.inference.semirings import LOG_SUMS, SUMS, in_ring
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.progress import Progress

LEAST_TOTAL = 1e-150
"""No step enlarges the table's sum, so underflow costs a total this large nothing."""
_LEAST_SLOPE = 1e-140
_CELLS_PER_CALL = 1e8
_MOST_IN_LANES = 20_000
"""Cells of work space. Eight times as many would no longer stay in the cache."""
_SECONDS_PER_CELL = 1e-6
"""When it is interpreted."""
_NOTHING = np.zeros(0)


class Sweep:
    """Runs in plain numbers, and again in logs where those lose range. Raises Impossible."""

    def __init__(
        self, plan: SweepPlan, log_weights: Floats, wanted: Flags | None, tapes_all: bool = False
    ) -> None:
        """No weight is above 1. The `wanted` states get derivatives; with `tapes_all`, tables."""
        self.plan = plan
        taped, cells = plan.taped(True) if tapes_all else plan.weighted_tape
        space, tape = aligned(2 * int(plan.widest)), aligned(0 if wanted is None else cells)
        for ring in (SUMS, LOG_SUMS):
            self.ring, nothing = ring, 0.0 if ring == SUMS else -np.inf
            self.program = plan.program._replace(tables=in_ring(ring, plan.program.tables))
            self.work = work = Work(
                np.exp(log_weights) if ring == SUMS else log_weights.copy(),
                space,
                tape,
                taped,
                np.empty(len(self.program.pieces) - 1),
                np.full(len(log_weights), nothing),
                np.full(len(self.program.tables), nothing) if tapes_all else _NOTHING,
            )
            jit.run(self.seconds(3), kernels.run_pieces, ring, self.program, work)
            # Only logs can tell a true zero from underflow.
            if work.totals.min(initial=1) > LEAST_TOTAL and (
                wanted is None or work.in_weights[wanted].min(initial=1) > _LEAST_SLOPE
            ):
                break
        self.log_total = float(self.in_logs(work.totals).sum())
        if self.log_total == -np.inf:
            raise Impossible

    def seconds(self, passes: float) -> float:
        """What so many passes take when they are interpreted."""
        return passes * self.plan.cost * _SECONDS_PER_CELL

    def in_logs(self, values: Floats) -> Floats:
        return in_ring(LOG_SUMS, values) if self.ring == SUMS else values

    def reweighted(
        self, changes: Reweightings, progress: Progress, watched: Integers | None = None
    ) -> tuple[Floats, Floats]:
        """For each change, the log of the total's ratio, and the watched states' beliefs."""
        usual, program, count = self.work, self.program, len(changes.rows)
        watched = np.zeros(0, np.int64) if watched is None else watched
        now = np.exp(self.in_logs(usual.in_weights[watched]) + self.in_logs(usual.weights[watched]))
        logs, beliefs = np.zeros(count), np.tile(now, (count, 1))
        tape = len(usual.tape) if len(watched) else 0
        if self.ring == SUMS and count > 2 and len(usual.space) + tape / 8 <= _MOST_IN_LANES:
            program = program.with_lanes()
        lanes = program.lanes
        work = Work(
            usual.weights.repeat(lanes),
            aligned(len(usual.space) * lanes),
            aligned(tape * lanes),
            np.where(usual.taped == kernels.NONE, kernels.NONE, usual.taped * lanes),
            usual.totals.repeat(lanes),
            usual.in_weights.repeat(lanes),
            _NOTHING,
        )
        chunk = (int(_CELLS_PER_CALL / self.plan.cost / lanes) + 1) * lanes
        for some in (slice(start, start + chunk) for start in range(0, count, chunk)):
            progress.advance(some.start / count)
            own = changes._replace(rows=changes.rows[some])
            results = logs[some], beliefs[some], np.full((len(usual.totals), 2), kernels.NONE)
            arguments = self.ring, program, work, own, usual, watched, results
            jit.run(self.seconds(count / lanes), kernels.run_reweighted, *arguments)
        return logs, beliefs

    def through(self, tables: Floats, start: int, stop: int, is_back: bool = False) -> Floats:
        """Each row of `tables`, taken through these steps."""
        steps = self.program.steps[start:stop]
        cells = steps["outer"] * steps["inner"]
        ins, outs = cells * steps["before"], cells * steps["after"]
        space = np.empty(2 * len(tables) * max(ins[0], outs.max()))
        space[: tables.size] = tables.ravel()
        work = self.work._replace(space=space, tape=_NOTHING)
        arguments = self.ring, self.program, work, (start, stop), len(tables), is_back
        seconds = _SECONDS_PER_CELL * len(tables) * (outs.sum() + 60 * len(steps))
        at = jit.run(seconds, kernels.run_steps, *arguments)
        return space[at : at + len(tables) * (ins[0] if is_back else outs[-1])].reshape(
            len(tables), -1
        )
