"""Reading a roster: a CSV file as a spreadsheet or a course's web site saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from fairtick_server.accounts.store import account_name
from fairtick_server.errors import InvalidError
from fairtick_server.leagues.file import check_name

MAX_ROSTER_BYTES = 2_000_000
MAX_PEOPLE = 10_000

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
# Headings, reduced to their letters. Of the first three kinds, the first that is there names
# the account.
_HEADINGS = {
    "email": "email emailaddress mail studentemail",
    "username": "username user login loginid sisloginid account netid",
    "student_id": "studentid studentnumber studentno idnumber sisuserid id",
    "full_name": "name fullname studentname student",
    "first_name": "firstname givenname forename",
    "last_name": "lastname surname familyname",
    "team": "team teamname group groups groupname",
}
_ACCOUNT_COLUMNS = ("email", "username", "student_id")
_EMAIL = re.compile(r"[^@\s<>,;:]+@[^@\s<>,;:]+")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)

Rows = Iterator[tuple[int, list[str]]]


class Person(NamedTuple):
    account: str
    full_name: str
    student_id: str
    team: str
    """Empty for someone who enters alone."""


class Roster(NamedTuple):
    people: list[Person]
    ignored_columns: list[str]


def read_roster(content: bytes) -> Roster:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InvalidError('The roster is not UTF-8 text; save it as "CSV UTF-8".') from None
    header, rows = _find_header(text)
    columns = _columns(header)
    people: dict[str, tuple[int, Person]] = {}
    for line, cells in rows:
        if not any(cells) or cells == header:
            continue
        try:
            if any(cells[len(header) :]):
                raise ValueError("it has more cells than the header; put a comma inside quotes.")
            padded = cells + [""] * len(header)
            person = _person({kind: padded[index] for kind, index in columns.items()})
            first_line, first = people.setdefault(person.account, (line, person))
            if first != person:
                raise ValueError(f"{person.account} is on line {first_line} with other details.")
        except ValueError as error:
            raise InvalidError(f"Line {line} of the roster: {error}") from None
    if not 0 < len(people) <= MAX_PEOPLE:
        raise InvalidError(f"A roster lists 1 to {MAX_PEOPLE:,} people; this has {len(people):,}.")
    ignored = [name for index, name in enumerate(header) if name and index not in columns.values()]
    return Roster([person for _, person in people.values()], ignored)


def _find_header(text: str) -> tuple[list[str], Rows]:
    """The first row that has a heading for accounts, under the delimiter that gives it most."""
    found = []
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter)
        for _, (line, cells) in zip(range(_ROWS_ABOVE_HEADER + 1), rows, strict=False):
            columns = _columns(cells)
            if columns.keys() & _ACCOUNT_COLUMNS:
                found.append(((len(columns), len(cells), -line), cells, rows))
                break
    if not found:
        raise InvalidError("The roster needs a column headed Email, Username or Student ID.")
    _, header, rows = max(found, key=lambda each: each[0])
    return header, rows


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, list(map(_tidy, cells))
    except csv.Error as error:
        raise InvalidError(f"Line {reader.line_num} of the roster: {error}.") from None


def _tidy(cell: str) -> str:
    visible = "".join(each for each in cell if unicodedata.category(each) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _columns(header: list[str]) -> dict[str, int]:
    letters = [re.sub("[^a-z]", "", heading.lower()) for heading in header]
    return {
        kind: letters.index(heading)
        for kind, headings in _HEADINGS.items()
        for heading in reversed(headings.split())  # so that the first one listed wins
        if heading in letters
    }


def _person(cells: dict[str, str]) -> Person:
    kind = next(each for each in _ACCOUNT_COLUMNS if each in cells)
    student_id = cells.get("student_id", "")
    if not cells[kind]:
        raise ValueError(f"its {kind.replace('_', ' ')} is missing.")
    if kind == "email" and not _EMAIL.fullmatch(cells[kind]):
        raise ValueError(f"{cells[kind][:100]!r} is not an email address.")
    if _ROUNDED_NUMBER.fullmatch(student_id):
        raise ValueError(f"a spreadsheet has rounded the id to {student_id}; format it as text.")
    parts = " ".join(filter(None, (cells.get("first_name"), cells.get("last_name"))))
    full_name = parts if "first_name" in cells else cells.get("full_name", parts)
    details = (full_name, student_id, cells.get("team", ""))
    return Person(account_name(cells[kind]), *(each and check_name(each) for each in details))
