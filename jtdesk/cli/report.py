"""jtdesk report: a model report, or with findings a case report, as PDF or HTML; or the diagram."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from jtdesk.analysis.diagnosis.question import Question, named_question
from jtdesk.cli import findings, options
from jtdesk.cli.output import Refusal, print_json, print_lines, print_notices
from jtdesk.files.formats.side_files import with_side_files
from jtdesk.model.progress import UNWATCHED

if TYPE_CHECKING:
    from jtdesk.reports.report_kinds import Product


@click.command("report")
@options.model
@click.option(
    "-o",
    "out",
    type=options.ANY_PATH,
    required=True,
    metavar="OUT",
    help="A .pdf, .html or .svg file.",
)
@findings.options
@click.option("--cause", metavar="NODE", help="This whole node, in place of the marked causes.")
@click.option(
    "--with-cases",
    is_flag=True,
    help="In a model report, give the names, findings and notes of the cases with expectations.",
)
@options.method
@options.at
@options.common
def command(
    model: Path,
    out: Path,
    pairs: Sequence[str],
    findings_file: BinaryIO | None,
    case: str | None,
    cause: str | None,
    with_cases: bool,
    method: str,
    at: int | None,
    steps: int | None,
    memory_mb: float | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Write a report on MODEL or, if findings or a cause are given, on that case.

    Findings that are saved in the model never show. Only those given here do.
    """
    from jtdesk.analysis.present_step import at_present
    from jtdesk.engine.options import InferenceSettings, memory_budget
    from jtdesk.files.atomic_write import write_atomically
    from jtdesk.files.open_and_save import model_name, open_model
    from jtdesk.files.output_checks import check_output
    from jtdesk.layout.initial_placement import first_layout
    from jtdesk.model.edits.time import set_steps
    from jtdesk.model.unrolling import unroll
    from jtdesk.reports.report_kinds import CaseReport, DiagramPicture, ModelReport, WrittenReport

    is_case = bool(pairs) or any(each is not None for each in (findings_file, case, cause))
    suffix = out.suffix.lower()
    if suffix not in (*WrittenReport.suffixes, ".svg"):
        raise Refusal(f"“{out}” must end in .pdf or .html for a report, or .svg for the diagram.")
    if suffix == ".svg" and (with_cases or cause is not None):
        raise Refusal("--with-cases and --cause are for reports, and .svg gives the diagram.")
    if is_case and with_cases:
        raise Refusal("--with-cases is for a model report, and findings make a case report.")
    memory_budget(memory_mb)
    inputs = [model, *findings.files(findings_file)]
    check_output(out, *inputs)
    opened = open_model(model, encoding=encoding)
    network = first_layout(opened.network, opened.fits_cards)
    network = unroll(network if steps is None else set_steps(network, steps))
    evidence = findings.gather(network, pairs, findings_file, case)
    if is_case or at is not None:
        network = at_present(network, evidence, at, cause)
    question = Question() if cause is None else named_question(network, cause)
    subject = network, model_name(model), InferenceSettings(method, memory_mb), evidence
    product: Product
    if suffix == ".svg":
        kind, product = "diagram", DiagramPicture(*subject)
    elif is_case:
        kind, product = "case", CaseReport(*subject, question, case or "")
    else:
        kind, product = "model", ModelReport(*subject, with_cases)
    data, cautions = _as_pdf(product) if suffix == ".pdf" else product.markup(UNWATCHED)
    write_atomically(out, data, with_side_files(inputs))
    notices = [*opened.notices, *cautions]
    print_notices(notices)
    if as_json:
        print_json({"written": str(out), "report": kind, "notices": notices})
    else:
        print_lines([f"Wrote a {product.tag} to “{out}”."])


def _as_pdf(product: "Product") -> tuple[bytes, list[str]]:
    try:
        from jtdesk.ui.report.rendering import render_without_window
    except ImportError as error:
        raise Refusal(f"A PDF needs a library that cannot be loaded ({error}).") from error
    return render_without_window(product, ".pdf")
