"""Guesses at the columns and values that match nothing. None is used until it is confirmed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from jtdesk.files.cases.cells import Cell, text_of
from jtdesk.files.cases.columns import FAULT, NAMING_CAUSES, UNUSED, CaseColumn
from jtdesk.files.cases.fault_column import FaultParser
from jtdesk.files.cases.kept_matching import Answer
from jtdesk.files.cases.name_matching import cause_texts, loose
from jtdesk.files.cases.near_names import HUMP, Near, NearNames, words_of
from jtdesk.files.cases.numbers import readings
from jtdesk.files.cases.reader import CaseFile
from jtdesk.files.cases.values import UNMATCHED, CellParser, StateParser
from jtdesk.model.case_rows import MISSING
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind, StateKey
from jtdesk.model.numeric_states import is_numeric
from jtdesk.model.progress import Progress
from jtdesk.model.state_meanings import counts_as_one
from jtdesk.text.typed_values import is_unit, plain, read_value


def _listed(text: str) -> set[str]:
    return {each.strip() for each in text.split(",")}


_FILLERS = _listed(
    "final, dx, diagnosis, diagnosed, confirmed, result, status, flag, value, level, reading, "
    "patient, pt, present, yn"
)
_FAULT_FILLERS = _listed(
    "failed, failure, fault, faulty, defect, defective, broken, dead, flat, bad, replaced, "
    "repaired, found, confirmed, acute, yes"
)
_DOUBTS = _listed("no, ok, normal, good, previous, suspected, possible, risk, excluded, ruled")
_QUALIFIERS = _DOUBTS | _listed(
    "family, mother, father, maternal, paternal, date, time, duration, change, id, number, note, "
    "notes, comment, done, ordered, requested, low, high, lost, free, absent, very, ex, former, "
    "min, max, pre, post, before, after, left, right"
)
_NOT_KNOWN = re.compile(
    r"(not|un) ?(done|tested|performed|recorded|known|available|applicable|assessed|asked|checked"
    r"|measured|documented|stated|specified|taken|found|sure|clear|determined)"
    r"|n[./]?[dkr]\.?|unk|dk|don'?t know|no data|no result|pending|awaited|tb[cd]|refused|declined"
    r"|nff|no (fault|trouble) found|-9|-?99+"
)
_NO_CAUSE = _listed("none, no, nil, healthy, normal, ok, well, no fault, no disease, other")
_YES_AND_NO = {
    **dict.fromkeys(_listed("t, ja, oui, si, sí, sim, tak, detected, reactive, seen"), "yes"),
    **dict.fromkeys(_listed("f, nein, non, nee, nej, não, nie, not detected, non reactive"), "no"),
}
_BRACKETS = re.compile(r"(.+?)[\s_]*[(\[](.*)[)\]]")
_OCCASION = re.compile(r"(at|on)[ /][^\W\d]+", re.IGNORECASE)
_LEGEND = re.compile(r"(\d+) ?[=:] ?([^\W\d][^,;/)\]\d]*)")
_TRIED_VALUES = 30


def proposed_columns(
    file: CaseFile, counts: Sequence[Counter[Cell]], progress: Progress
) -> dict[str, int]:
    """Uses by the columns' labels. `counts` has each column's cells."""
    network, uses = file.model, {column.subject for column in file.columns}
    free = [c for c in file.columns if c.use == UNUSED and not (c.is_chosen or c.problem)]
    # Those that have a column compete too, or its twin would go to the next best node.
    nodes = [node for node in network.nodes if node.kind is not NodeKind.UTILITY and not node.clone]
    is_wide = any(column.use != column.subject for column in file.columns)
    names = NearNames(([node.name, node.label] for node in nodes), _FILLERS, _QUALIFIERS)
    claims: dict[int, list[tuple[bool, CaseColumn]]] = {}
    for column in free:
        progress.check()
        near = next(_near_nodes(text_of(file.header.cells[column.position]), nodes, names), None)
        if near is None or (node := nodes[near.position]).key in uses:
            continue
        if is_wide and not node.is_static:
            continue
        own, parser = counts[column.position], StateParser(node, {}, (), lambda: ".", False)
        # A few codes that mean nothing here can still be matched by hand.
        is_coded = near.is_whole and len(own) <= _TRIED_VALUES
        if is_coded or _share_read(own, parser, _StateGuesser(node, column.label)) >= 0.5:
            claims.setdefault(node.key, []).append((near.is_whole, column))
    proposed = {}
    for key, rivals in claims.items():
        if len(best := [each for each in rivals if each[0]] or rivals) == 1:
            proposed[best[0][1].label] = key
    if FAULT not in uses and network.cause_nodes:
        faults, guesser = FaultParser(network, {}, ()), _FaultGuesser(network)
        shares = {}
        for column in (each for each in free if each.label not in proposed):
            progress.check()
            shares[column.label] = _share_read(counts[column.position], faults, guesser)
        if max(shares.values(), default=0) >= 0.5:
            proposed[max(shares, key=shares.__getitem__)] = FAULT
    return proposed


def proposed_values(
    network: Network, column: CaseColumn, unmatched: Collection[str]
) -> dict[str, Answer]:
    if column.node:
        return _StateGuesser(column.node, column.label).answers(unmatched)
    return _FaultGuesser(network).answers(unmatched) if column.use in NAMING_CAUSES else {}


def _near_nodes(heading: str, nodes: Sequence[Node], names: NearNames) -> Iterator[Near]:
    """A node with a unit takes no other words: "Age (months)" is not its age in years."""
    if (near := names.find(heading)) and not (near.added and nodes[near.position].unit):
        yield near
    heading = HUMP.sub(" ", heading[:200])
    bracketed = _BRACKETS.fullmatch(heading)
    gaps = list(re.finditer(r"[\s_,]+", heading))[-3:]
    ends = [(heading[: gap.start()], heading[gap.end() :].replace("_", "/")) for gap in gaps]
    for start, end in [(bracketed[1], bracketed[2])] if bracketed else ends:
        if (near := names.find(start)) is None:
            continue
        if (node := nodes[near.position]).unit:
            if not near.added and (is_unit(plain(end), node) or _OCCASION.fullmatch(end)):
                yield near
        elif bracketed and (_QUALIFIERS - {"no"}).isdisjoint(words_of(end)):
            yield near


class _Guesser:
    def answers(self, texts: Collection[str]) -> dict[str, Answer]:
        """For those of a column's unmatched texts that suggest one."""
        found: dict[str, Answer] = {}
        for text in texts:
            if _NOT_KNOWN.fullmatch(loose(text)):
                found[text] = None
        return found | dict(self._guesses([text for text in texts if text not in found]))

    def _guesses(self, texts: list[str]) -> Iterable[tuple[str, Answer]]:
        raise NotImplementedError


class _StateGuesser(_Guesser):
    def __init__(self, node: Node, heading: str) -> None:
        self._node = node
        self._names = NearNames(([s.name, s.label] for s in node.states), (), _QUALIFIERS)
        self._legend = {float(code): word.strip() for code, word in _LEGEND.findall(heading)}

    def _guesses(self, texts: list[str]) -> Iterable[tuple[str, Answer]]:
        numbers = {text: readings(text).get(".") for text in texts}
        codes = self._legend
        # Beside a 2, a 1 is as often no as yes.
        if not codes and set(numbers.values()) <= {0, 1, None}:
            codes = {0: "no", 1: "yes"} if counts_as_one(self._node) is not None else {}
        for text, number in numbers.items():
            word = text if number is None else codes.get(number, text)
            # Without a plus beside it, a dash may as well stand for a blank.
            if (text != "-" or "+" in texts) and (state := self._state(word)) is not None:
                yield text, state

    def _state(self, text: str) -> StateKey | None:
        node, words = self._node, words_of(text)
        if words in (own := words_of(node.label), ("no", *own)):
            text = "yes" if words == own else "no"
        try:
            for each in (text, _YES_AND_NO.get(loose(text))):
                value = read_value(node, each, is_typed=False) if each else None
                if value and len(value.states) == 1 and not is_numeric(node):
                    return min(value.states)
        except JtdeskError:
            return None
        near = None if re.search(r"\d[.,]\d|-\d", text) else self._names.find(text)
        return node.state_keys[near.position] if near and not is_numeric(node) else None


class _FaultGuesser(_Guesser):
    def __init__(self, network: Network) -> None:
        texts = cause_texts(network)
        self._causes, self._names = list(texts), NearNames(texts.values(), _FAULT_FILLERS, _DOUBTS)

    def _guesses(self, texts: list[str]) -> Iterable[tuple[str, Answer]]:
        for text in texts:
            if loose(text) in _NO_CAUSE:
                yield text, ()
            elif "?" not in text and (near := self._names.find(text)):
                yield text, self._causes[near.position]


def _share_read(counts: Counter[Cell], parser: CellParser, guesser: _Guesser) -> float:
    """Of the cells that say something, by a column's commonest ones."""
    tried = [(text_of(c), parser.meaning(c).code, n) for c, n in counts.most_common(_TRIED_VALUES)]
    guesses = guesser.answers([text for text, code, _ in tried if code == UNMATCHED])
    telling = [
        (count, code != UNMATCHED or text in guesses)
        for text, code, count in tried
        if code != MISSING and guesses.get(text, MISSING) not in (None, ())
    ]
    return sum(count for count, is_read in telling if is_read) / (sum(n for n, _ in telling) or 1)
