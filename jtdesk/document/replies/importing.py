"""Taking replies into a model, and saying what became of them."""

from collections.abc import Sequence
from dataclasses import replace

from jtdesk.analysis.colleagues.pooling import weights_of
from jtdesk.document.document import Document
from jtdesk.document.replies import wording
from jtdesk.files.native.reply_file import Reply
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.replies.applicability import change_of_row, change_under, under_labels
from jtdesk.model.reply import Comment, Questionnaire
from jtdesk.model.reply_rules import highest_key
from jtdesk.text.phrases import counted, quoted


def take_in(document: Document, replies: Sequence[Reply]) -> tuple[list[str], bool]:
    """One undo step. Gives sentences on it, and whether all that was new fits the model."""
    network, said, fits = document.network, [], True
    for reply in replies:
        known = {(each.id, each.text) for each in network.comments}
        comments = list(
            {(c.id, c.text): c for c in reply.comments if (c.id, c.text) not in known}.values()
        )
        comments = [replace(each, seen=under_labels(network, each.seen)) for each in comments]
        filled = [_signed(network, each) for each in reply.questionnaires]
        filled = [each for each in filled if _is_new(network, each)]
        reports = [_on_comments(network, comments)] if comments else []
        for lead, misfits in reports + [_on_numbers(network, each) for each in filled]:
            verb = "is about something that has" if misfits == 1 else "are about things that have"
            said.append(lead + f" {misfits:,} {verb} since changed." * bool(misfits))
            fits = fits and not misfits
        # Keys from another copy of the model must never pass for those of nodes added here.
        parts: list[Comment | Questionnaire] = [*comments, *filled]
        network = replace(
            network,
            comments=(*network.comments, *comments),
            questionnaires=(*network.questionnaires, *filled),
            next_key=max([network.next_key, *(highest_key(each.seen) + 1 for each in parts)]),
        )
    document.edit("Take in replies", lambda _: network)
    return said or ["There is nothing new in that: the model has all of it already."], fits


def _signed(network: Network, filled: Questionnaire) -> Questionnaire:
    """With the spelling and the weight that its author already has."""
    for author, weight in weights_of(network).items():
        if loose(author) == loose(filled.author):
            return replace(filled, author=author, weight=weight)
    return filled


def _is_new(network: Network, filled: Questionnaire) -> bool:
    own = [each for each in network.questionnaires if each.author == filled.author]
    latest = max((each.time for each in own), default=None)
    # Going back to earlier answers is news.
    rivals = (each for each in own if each.time in (filled.time, latest))
    return all((each.seen, each.estimates) != (filled.seen, filled.estimates) for each in rivals)


def _on_comments(network: Network, comments: list[Comment]) -> tuple[str, int]:
    author = comments[0].author or "a reviewer who gave no name"
    misfits = sum(bool(change_under(network, each)) for each in comments)
    return f"Added {counted(len(comments), 'comment')} from {author}.", misfits


def _on_numbers(network: Network, filled: Questionnaire) -> tuple[str, int]:
    rows = {each.node: each.given for each in filled.estimates}
    changed = {key for key in rows if change_of_row(network, filled.seen, key, rows[key])}
    lead = f"Added {counted(len(filled.estimates), 'answer')} from {filled.author}."
    if filled.author in weights_of(network):
        lead += " Where that name has answered twice, the later answer counts."
    return lead, sum(each.node in changed for each in filled.estimates)


def refusal(name: str, reply: Reply) -> list[str]:
    """Why a reply to a model that is not open stays out, and then all that it says."""
    lines = [
        f"“{name}” was not taken in: it was made for {quoted(reply.title)}, and none of the open "
        "models is that one or a copy of it. Open that model, and then the reply."
    ]
    for each in reply.comments:
        place = [f"{each.author or 'No name'}, on {wording.subject(Network(), each)}:", each.text]
        lines.append(" ".join(place + wording.circumstances(each)))
    for filled in reply.questionnaires:
        lines += (
            f"{filled.author}, on {wording.as_given(filled.seen, e)}" for e in filled.estimates
        )
    return lines
