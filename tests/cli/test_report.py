import os
import subprocess
import sys

import pytest

from tests.temporal import forward_backward, wear
from tests.ui.report.samples import SECRETS, consulting_room, page, rows, svg_texts, traces

pytestmark = pytest.mark.usefixtures("dispatcher")


@pytest.fixture
def room(saved):
    return saved(consulting_room())


def test_findings_make_it_a_case_report(terminal, room, tmp_path):
    out = tmp_path / "out.HTML"
    assert terminal.json("report", room, "-o", out)["report"] == "model"
    assert traces(out.read_bytes()) == []
    terminal.run("report", room, "--with-cases", "-o", out)
    assert traces(out.read_bytes()) == SECRETS[:2]
    assert terminal.json("report", room, "--case", SECRETS[0], "-o", out)["report"] == "case"
    assert traces(out.read_bytes()) == [SECRETS[0], SECRETS[3]]  # The case, and the version.
    listed = rows(page(out.read_bytes()))
    assert ["Smoker", "yes"] in listed and ["Breath", "yes"] not in listed


def test_a_refusal_leaves_the_old_file(terminal, room, tmp_path):
    out = tmp_path / "out.pdf"
    out.write_text("old")
    assert "yes" in terminal.refusal("report", room, "-e", "Smoker=maybe", "-o", out)
    assert "--with-cases" in terminal.refusal(
        "report", room, "-e", "Smoker=yes", "--with-cases", "-o", out
    )
    assert ".pdf or .html" in terminal.refusal("report", room, "-o", tmp_path / "out.doc")
    assert "folder" in terminal.refusal("report", room, "-o", tmp_path / "none" / "out.html")
    assert out.read_text() == "old"


def test_it_needs_no_display(room, tmp_path):
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    out = tmp_path / "out.pdf"
    command = [sys.executable, "-m", "jtdesk", "report", room, "-e", "Xray=yes", "-o", out]
    environment["QT_QPA_PLATFORM"] = "xcb"
    result = subprocess.run(command, env=environment, capture_output=True, timeout=100)
    assert (result.returncode, result.stderr) == (0, b"")
    assert out.read_bytes().startswith(b"%PDF")


def test_html_and_svg_need_neither_qt_nor_the_window(room, tmp_path):
    program = """
import sys
for name in ("PySide6", "jtdesk.ui", "jtdesk.document"):
    sys.modules[name] = None
from jtdesk.cli.report import command
for out in sys.argv[2:]:
    command([sys.argv[1], "-e", "Xray=yes", "-o", out], standalone_mode=False)
"""
    html, svg = tmp_path / "out.html", tmp_path / "out.svg"
    subprocess.run([sys.executable, "-c", program, room, html, svg], check=True, timeout=100)
    assert ["Xray", "yes"] in rows(page(html.read_bytes()))
    assert svg_texts(svg.read_bytes())[-1] == "Findings: Xray = yes."


def test_with_time_a_report_shows_one_step_and_the_page_is_refused(terminal, saved, tmp_path):
    model, out = saved(wear()), tmp_path / "out.html"
    terminal.run("report", model, "-e", "Sign@2=yes", "-o", out)
    worn = forward_backward(6, {2: 0})[1][2][0]
    assert f"Wear (month 2) · {worn:.1%}" in out.read_text("utf-8")
    terminal.run("report", model, "-o", out)
    assert "Wear (first month)" in out.read_text("utf-8")
    assert "steps of time" in terminal.refusal("page", model, "-o", out)
