"""Telling a column that says who or which a case is."""

import re
from collections.abc import Collection

_IDENTIFIER = re.compile(
    r"(^|.* )(id|idnum|uid|mrn|nhs|ssn|serial|identifier|barcode|ref|reference|surname|initials)"
    r"( (no|nr|number))?"
    r"|((patient|pt|person|subject|participant|customer|client|case|record|study|hospital|visit"
    r"|encounter|admission|sample|ticket|job|work order|order|asset|technician|doctor|first|last"
    r"|full|given|family)( ?(id|no|nr|num|number|code|name))?|name|no|nr|number|row|index)"
)
_FREE_TEXT = re.compile(
    r"(^|.* )(date|dob|timestamp|notes?|comments?|remarks?|address|phone|e ?mail|postcode|zip)"
    r"( .*)?"
)
_ROLE = re.compile(
    r"(^|.* )(resident|consultant|physician|surgeon|clinician|gp|nurse|operator|engineer|inspector"
    r"|mechanic|driver|owner|author|observer|employee|student|user|who)|(signed|done|reported) by"
)
_CATEGORY = re.compile(r"diagnos|dx|disease|fault|failure|cause|type|categor|class|outcome|result")
_TITLE = re.compile(r"(Dr|Mr|Mrs|Ms|Miss|Prof)\b")


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).lower()


def is_identifier(heading: str) -> bool:
    return heading == "#" or bool(_IDENTIFIER.fullmatch(_words(heading[:200])))


def is_personal(heading: str) -> bool:
    """An identifier, a date, an address or free text."""
    return is_identifier(heading) or bool(_FREE_TEXT.fullmatch(_words(heading[:200])))


def may_name_people(heading: str, texts: Collection[str]) -> bool:
    """By a heading such as "Nurse", or by capitalised words, unless those are diagnoses."""

    def is_name(text: str) -> bool:
        words = [word for word in text.replace(",", " ").split() if len(word) > 1]
        return sum(word.istitle() for word in words) > 1 or bool(_TITLE.match(text))

    if _ROLE.fullmatch(words := _words(heading[:200])):
        return True
    return not _CATEGORY.search(words) and 2 * sum(map(is_name, texts)) > len(texts)
