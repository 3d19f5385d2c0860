"""What a TEI header says of the work and of its speakers."""

import re
from collections.abc import Iterable

from dsmcore_builtin.shared.documents.xml import Element, find

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_SOURCE = "t:teiHeader/t:fileDesc/t:sourceDesc"
_FIRST_EDITION = f"{_SOURCE}//*[@type = 'firstEdition']"
_STATEMENT = "t:teiHeader/t:fileDesc/t:titleStmt"
_TITLES = f"{_FIRST_EDITION}//t:title", f"{_STATEMENT}/t:title[@type = 'main']", f"{_STATEMENT}/t:title"
_DATES = (
    "t:teiHeader/t:profileDesc/t:creation//*[self::t:date or self::t:origDate]",
    *(f"t:standOff/t:listEvent/t:event[@type = '{event}']" for event in ("written", "print", "premiere")),
    f"{_FIRST_EDITION}//t:date",
    "t:teiHeader/t:profileDesc/t:settingDesc//t:date",
    "t:teiHeader/t:profileDesc/t:correspDesc/t:correspAction[@type = 'sent']/t:date",
    f"{_SOURCE}//t:origDate",
    f"{_SOURCE}//t:date[not(ancestor::*[@type = 'digitalSource'] or @type = 'access' or @type = 'accessed')]",
    "t:text/t:front//t:docDate",
)
"""Where the work's date may stand, best first. The header's `publicationStmt` dates only the file."""
_WORDS = ".//text()[not(ancestor::t:idno or ancestor::t:note)]"
_TIME_ZONE = re.compile(r"(?<=\d{4}-\d\d-\d\d)(Z|[+-]\d\d:\d\d)$")


def about_the_work(tei: Element) -> dict[str, str]:
    """Its title, author and date, as far as they are given."""
    authors = find(tei, f"{_STATEMENT}/t:author") or find(tei, f"{_SOURCE}//t:author")[:1]
    found = {
        "title": _first(_words(title) for path in _TITLES for title in find(tei, path)),
        "author": "; ".join(filter(None, map(_name, authors))),
        "date": _first(_date(date) for path in _DATES for date in find(tei, path)),
    }
    return {key: value for key, value in found.items() if value}


def speaker_names(root: Element) -> dict[str, str]:
    """The name of each person whom `who` may point to."""
    people = root.iter("{*}person", "{*}personGrp", "{*}role")
    return {key: _name(person) for person in people if (key := person.get(XML_ID) or person.get("id"))}


def _name(person: Element) -> str:
    names = find(person, "t:persName | t:name")
    return _words(names[0] if names else person, " ") if names or "person" not in person.tag else ""


def _words(element: Element, between: str = "") -> str:
    return " ".join(between.join(find(element, _WORDS)).split()).replace(" ,", ",")


def _date(element: Element) -> str:
    given = _first(map(element.get, ("when", "when-iso", "value", "from", "notAfter", "notBefore")))
    return _TIME_ZONE.sub("", given) or _words(element)


def _first(values: Iterable[str]) -> str:
    return next(filter(None, values), "")
