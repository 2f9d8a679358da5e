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
    "team": "team teamname teamnumber teamno teamid group groups groupname groupnumber groupno",
}
_ACCOUNT_COLUMNS = ("email", "username", "student_id")
_EMAIL = re.compile(r"[^@\s<>,;:]+@[^@\s<>,;:]+")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")  # as pandas saves a column that has a gap
# Read as names, these would make strangers one team, with one grade and each other's logs.
NO_TEAM = re.compile(r"[-\u2013\u2014?./ ]+|n/a|no (group|team)s?|not in a (group|team)", re.I)
_PERHAPS_NO_TEAM = re.compile(r"none|null|nan?|tb[acd]|solo|individual|unassigned", re.I)
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|DIV/0)!)")
_NOBODY = re.compile(r"(totals?|sum|count|average|mean):?|\W+", re.I)
_CANVAS_SECOND_HEADER = "Points Possible"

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
    _refuse_rivals(header, columns)
    people: dict[str, tuple[int, Person]] = {}
    for line, cells in rows:
        if not any(cells) or cells == header or cells[0] == _CANVAS_SECOND_HEADER:
            continue
        try:
            if any(cells[len(header) :]):
                raise ValueError("it has more cells than the header; put a comma inside quotes.")
            given = dict(enumerate(cells))
            person = _person({kind: given.get(index, "") for kind, index in columns.items()})
            first_line, first = people.setdefault(person.account, (line, person))
            if first != person:
                raise ValueError(f"{person.account} is on line {first_line} with other details.")
        except ValueError as error:
            raise InvalidError(f"Line {line} of the roster: {error}") from None
        if len(people) > MAX_PEOPLE:
            raise InvalidError(f"A roster may list {MAX_PEOPLE:,} people at most.")
    if not people:
        raise InvalidError("The roster lists nobody below its header.")
    ignored = [name for index, name in enumerate(header) if name and index not in columns.values()]
    return Roster([person for _, person in people.values()], ignored)


def _find_header(text: str) -> tuple[list[str], Rows]:
    """The first row that has a heading for accounts, under the delimiter that gives it most."""
    found = []
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter, strict=False)  # the wrong delimiter puts quotes anywhere
        for _, (line, cells) in zip(range(_ROWS_ABOVE_HEADER + 1), rows, strict=False):
            columns = _columns(cells)
            if columns.keys() & _ACCOUNT_COLUMNS:
                found.append(((len(columns), len(cells), -line), cells, line, delimiter))
                break
    if not found:
        raise InvalidError("The roster needs a column headed Email, Username or Student ID.")
    _, header, header_line, delimiter = max(found)
    return header, (row for row in _rows(text, delimiter, strict=True) if row[0] > header_line)


def _rows(text: str, delimiter: str, *, strict: bool) -> Rows:
    """Each with its first line. With `strict`, no stray quote can swallow the lines after it."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if strict and reader.line_num > start + 1:
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            yield start + 1, list(map(_tidy, cells))
            start = reader.line_num
    except csv.Error:
        raise InvalidError(
            f"Line {start + 1} of the roster: a quote is not closed, or a cell is far too long."
        ) from None


def _tidy(cell: str) -> str:
    visible = "".join(each for each in cell if unicodedata.category(each) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _letters(heading: str) -> str:
    return re.sub("[^a-z]", "", heading.lower())


def _columns(header: list[str]) -> dict[str, int]:
    letters = list(map(_letters, header))
    return {
        kind: letters.index(heading)
        for kind, headings in _HEADINGS.items()
        for heading in reversed(headings.split())  # so that the first one listed wins
        if heading in letters
    }


def _refuse_rivals(header: list[str], columns: dict[str, int]) -> None:
    for index in columns.values():
        if sum(each.casefold() == header[index].casefold() for each in header) > 1:
            raise InvalidError(f"The roster has two columns headed {header[index]!r}; keep one.")
    # A group may be a whole lab, and a team's number may count only within it.
    teams = [each for each in header if _letters(each) in _HEADINGS["team"].split()]
    if len(teams) > 1 and not {"team", "teamname"} & set(map(_letters, teams)):
        raise InvalidError(
            f"Either {teams[0]!r} or {teams[1]!r} may name the teams; head the right one 'Team'."
        )


def _person(cells: dict[str, str]) -> Person:
    cells = {kind: WHOLE_NUMBER.sub(r"\1", cell) for kind, cell in cells.items()}
    if failed := next(filter(_FORMULA_ERROR.fullmatch, cells.values()), None):
        raise ValueError(f"{failed} is a spreadsheet's error; fill that cell in, or empty it.")
    kind = next(each for each in _ACCOUNT_COLUMNS if each in cells)
    student_id = cells.get("student_id", "")
    if not cells[kind]:
        raise ValueError(f"its {kind.replace('_', ' ')} is missing.")
    if kind == "email" and not _EMAIL.fullmatch(cells[kind]):
        raise ValueError(f"{cells[kind][:100]!r} is not an email address.")
    if _NOBODY.fullmatch(cells[kind]):
        raise ValueError(f"{cells[kind][:100]!r} does not look like a person; remove the line.")
    if _ROUNDED_NUMBER.fullmatch(student_id):
        raise ValueError(f"a spreadsheet has rounded the id to {student_id}; format it as text.")
    parts = " ".join(filter(None, (cells.get("first_name"), cells.get("last_name"))))
    full_name = parts if "first_name" in cells else cells.get("full_name", parts)
    details = (full_name, student_id, _team(cells.get("team", "")))
    return Person(account_name(cells[kind]), *(each and check_name(each) for each in details))


def _team(cell: str) -> str:
    if _PERHAPS_NO_TEAM.fullmatch(cell):
        raise ValueError(f"{cell!r} may mean no team. Empty the cell, or write 'Team {cell}'.")
    return "" if NO_TEAM.fullmatch(cell) else cell
