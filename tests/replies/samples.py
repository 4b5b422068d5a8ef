"""Models, and reply files as the pages write them."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from jtdesk import Builder
from jtdesk.model.identity import identity_of
from jtdesk.model.replies.applicability import as_seen
from jtdesk.model.replies.questions import NodeQuestions
from jtdesk.model.reply import Estimate, Questionnaire

YES_NO = ["yes", "no"]


def surgery():
    """Keys: Flu 0, Cold 1, Fever 2, Cough 3, Heat 4."""
    build = Builder()
    build.chance("Flu", YES_NO, table=[0.1, 0.9], cause="yes")
    build.chance("Cold", YES_NO, table=[0.2, 0.8], cause="yes")
    build.chance("Fever", YES_NO, ["Flu"], table=[[0.9, 0.1], [0.05, 0.95]], complaint="yes")
    build.chance("Cough", ["dry", "wet", "none"], ["Cold"], table=[[0.5, 0.3, 0.2], [0, 0.1, 0.9]])
    curves = {"mean_sd": [(39, 1), (37, 0.5)]}
    build.chance("Heat", parents=["Flu"], intervals=[30, 38, 45], measurement=curves)
    return replace(build.network(), title="Surgery", identity="5eed")


def comments_file(path, network, *comments, author="Reviewer A"):
    """Each comment is its text, node, row and case."""
    nodes = {
        str(node.key): {"name": node.name, "states": [[s.key, s.name] for s in node.states]}
        for node in network.nodes
    }
    stamp = {"identity": identity_of(network), "title": network.title, "version": ""}
    listed = [
        dict(zip(("text", "node", "row", "case"), each, strict=True))
        | {"id": f"{author} {at}", "time": "2020-03-02T10:00:00.000Z"}
        for at, each in enumerate(comments)
    ]
    content = {"jtdesk": "comments", "model": stamp | {"date": "2020-03-01"}, "author": author}
    path.write_text(json.dumps(content | {"nodes": nodes, "comments": listed}), "utf-8")
    return path


def answered(network, author, **answers):
    """For each node, the numbers for its questions in order. None leaves one out."""
    estimates = [
        Estimate(about.node.key, question.given, about.measure, tuple(map(float, numbers)))
        for name, rows in answers.items()
        for about in [NodeQuestions(network, network.by_name[name].key)]
        for question, numbers in zip(about.listed(), rows, strict=True)
        if numbers is not None
    ]
    time = datetime(2020, 3, 2, tzinfo=UTC) + timedelta(len(network.questionnaires))
    seen = {node.key: as_seen(node) for node in network.nodes}
    filled = Questionnaire(author, time, "", seen, tuple(estimates))
    return replace(network, questionnaires=(*network.questionnaires, filled))


def chances(*each):
    return [None if p is None else (p, 1 - p) for p in each]
