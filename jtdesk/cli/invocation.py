"""One run of a command: its shared options, its model, and its notices and result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import wraps
from pathlib import Path
from typing import Any, BinaryIO

import click

from jtdesk.analysis.far_values import far_value_notices
from jtdesk.cli import output
from jtdesk.cli.findings import gather
from jtdesk.files.open_and_save import open_model
from jtdesk.inference import jit
from jtdesk.model.edits.time import set_steps
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.unrolling import unroll
from jtdesk.text.unfinished_tables import unfinished_notices

_NUMBA_LOAD_SECONDS = 0.7
"""An answer that the interpreter gives within this time is not worth loading numba for."""


@dataclass
class Invocation:
    """The options of `options.common` and `findings.options` set the fields of their names."""

    memory_mb: float | None = None
    encoding: str | None = None
    as_json: bool = False
    steps: int | None = None
    at: int | None = None
    pairs: Sequence[str] = ()
    findings_file: BinaryIO | None = None
    case: str | None = None
    notices: list[str] = field(default_factory=list)

    def open(self, model: Path, tells_unfinished: bool = True) -> Network:
        """The network to ask. A model with time is unrolled, and is then its `template`."""
        return unroll(self.open_whole(model, tells_unfinished))

    def open_whole(self, model: Path, tells_unfinished: bool = True) -> Network:
        """The model as it is saved, but for --steps."""
        opened = open_model(model, encoding=self.encoding)
        self.notify(opened.notices)
        if tells_unfinished:
            self.notify(unfinished_notices(opened.network))
        return opened.network if self.steps is None else set_steps(opened.network, self.steps)

    def findings(self, network: Network) -> Evidence:
        evidence = gather(network, self.pairs, self.findings_file, self.case)
        self.notify(far_value_notices(network, evidence))
        return evidence

    def interpret_small_work(self) -> None:
        """Until the command ends, so that a small model does not wait for numba."""
        jit.allow_interpreting(_NUMBA_LOAD_SECONDS)
        click.get_current_context().call_on_close(lambda: jit.allow_interpreting(0))

    def notify(self, notices: Sequence[str]) -> None:
        """Print them now, and keep them for the JSON."""
        output.print_notices(notices)
        self.notices += notices

    def print(self, as_json: Mapping[str, object], lines: Iterable[str]) -> None:
        """The result: with --json, that object and the notices; otherwise the lines."""
        if self.as_json:
            output.print_json({**as_json, "notices": self.notices})
        else:
            output.print_lines(lines)


def pass_invocation(command: Callable[..., None]) -> Callable[..., None]:
    """Hand a command its shared options as one first argument."""

    @wraps(command)
    def with_invocation(**values: Any) -> None:
        names = values.keys() & {each.name for each in fields(Invocation)}
        command(Invocation(**{name: values.pop(name) for name in names}), **values)

    return with_invocation
