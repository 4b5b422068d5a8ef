"""Telling the texts of a case file that could be someone's name or number."""

import re

from jtdesk.files.cases.near_names import is_alike, words_of
from jtdesk.model.network import Network
from jtdesk.text.typed_values import NO, YES

_FEW_CASES = 5
_NUMBER_OR_ADDRESS = re.compile(r"(?!-?9+\Z)(.*(?:\d.{0,2}){5}|.*\w@\w)", re.DOTALL)


def may_identify(text: str, network: Network, count: int = _FEW_CASES) -> bool:
    """Even a digest of such a text is not kept: whoever guessed the text could confirm it.

    `count` is the number of cases that have it.
    """
    if _NUMBER_OR_ADDRESS.match(text[:200]):
        return True
    if count >= _FEW_CASES or len(text) < 3:
        return False
    labels = {text for n in network.nodes for text in (n.label, *(s.label for s in n.states))}
    known = {word for label in labels for word in words_of(label) if not word.isdigit()} | YES | NO
    return not any(is_alike(a, b) for a in words_of(text) for b in known if len(a) > 1)
