"""The page on which colleagues answer. It holds names and questions, and none of our numbers."""

from collections.abc import Sequence

from jtdesk.document.replies.wording import sentence
from jtdesk.document.table_editing.questions import WORDS
from jtdesk.files.native.reply_file import conditions_json, seen_json
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.replies.applicability import as_seen
from jtdesk.model.replies.questions import NodeQuestions
from jtdesk.reports.live_page.single_file import html_file, model_stamp

MOST_QUESTIONS = 1000


def form_page(
    network: Network, name: str, keys: Sequence[NodeKey], note: str = "", describes: bool = False
) -> bytes:
    """`keys` are nodes without an `obstacle`. Descriptions may quote numbers, so are optional."""
    sections, count = [], 0
    named = dict.fromkeys(each for key in keys for each in (key, *network.node(key).parents))
    for about in (NodeQuestions(network, key) for key in keys):
        family = (about.node, *about.family.parents) if describes else ()
        questions = [
            {
                "given": conditions_json(q.given),
                "words": sentence(about, q, f"question {count + 1}"),
            }
            for q in about.listed()
        ]
        count += len(questions)
        sections.append(
            {
                "node": int(about.node.key),
                "unit": about.node.unit,
                "descriptions": [(n.label, n.description) for n in family if n.description],
                "measure": about.measure,
                "parts": about.parts,
                "asked": about.asked,
                "questions": questions,
            }
        )
    stamp = model_stamp(network, name)
    data = {
        "model": stamp,
        "note": note,
        "nodes": seen_json({key: as_seen(network.node(key)) for key in named}),
        "words": list(WORDS.items()),
        "sections": sections,
    }
    return html_file(f"Your estimates for {stamp['title']}", data, ["form.js"], ["form.css"])
