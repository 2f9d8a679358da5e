import pytest
from sqlalchemy import update
from tests.hosting import ROSTER, Cup

from fairtick_server.competitions.roster import Person, read_roster
from fairtick_server.errors import InvalidError
from fairtick_server.reports.formats import csv_text
from fairtick_server.storage.tables import teams

CLEAN = 'Email,Name,Student ID,Team\nzoe@example.org,"Ré, Zoé",007,red\nbo@example.org,Bo,8,\n'
PEOPLE = [
    Person("zoe@example.org", "Ré, Zoé", "007", "red"),
    Person("bo@example.org", "Bo", "8", ""),
]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\nEmail;Name;Student ID;Team\nzoe@example.org;Ré, Zoé;007;red\nbo@example.org;Bo;8",
        "Team\tID number\tFull name\tE-mail\nred\t007\tRé, Zoé\tzoe@example.org\n"
        "\t8\tBo\tbo@example.org",
        "Game AI, spring term\n,,,\n" + CLEAN.replace("\nbo", "\n\n,,,\nbo"),
        CLEAN.replace(",", ", ").replace("zoe@", " ZOE@").replace("Bo,", "Bo\u00a0\u200b,"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN + CLEAN,
        CLEAN.replace("Bo,8,", "Bo,8.0,No groups").replace("Team", "Team number"),
        CLEAN.replace("Bo,8,", "Bo,8,-").replace('é",', 'é" ,'),
        CLEAN.replace("Bo,8,", "Bo,8,N/A").replace("Ré, ", "Ré,\n"),
        CLEAN.replace("Team\n", "Team\n    Points Possible,,,\n"),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(text):
    assert read_roster(text.encode()).people == PEOPLE


def test_a_heading_that_only_resembles_another_is_left_unused():
    roster = read_roster(b"Email,Email 2,Group,Team\na@b.org,c@d.org,Lab A,red\n")
    assert roster == ([Person("a@b.org", "", "", "red")], ["Email 2", "Group"])


def test_names_in_two_columns_are_joined_and_unused_columns_are_named():
    roster = read_roster(b"First name,Surname,Username,Gruppe\nAda,King,AK1,7\n")
    assert roster == ([Person("ak1", "Ada King", "", "")], ["Gruppe"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (b"Name,Team\nAda,red\n", "a column headed Email"),
        (b"Email\n", "lists nobody"),
        (b"Email,Name\n,Ada\n", "Line 2 .* email is missing"),
        (b"Email\nada@example.org\nTotal: 1\n", "Line 3 .* not an email address"),
        (b"Email,Name\nada@example.org,King, Ada\n", "Line 2 .* more cells"),
        (b"Email,Team\na@b.org,red\nA@b.org,blue\n", "Line 3 .* on line 2 with other details"),
        (b"Student ID\n1.23457E+11\n", "rounded the id"),
        (b'Email,Name\na@b.org,"Ada\nb@b.org,Bo\n', "Line 2 .* quote is not closed"),
        (b'Email,Name\na@b.org,"Ada\nb@b.org,"Bo"\n', "Line 2 .* quote is not closed"),
        (b"Email,Team\na@b.org,None\n", "Line 2 .* may mean no team"),
        (b"Email,Team\na@b.org,#N/A\n", "Line 2 .* spreadsheet's error"),
        (b"Email,Team,team\na@b.org,red,blue\n", "two columns headed 'Team'"),
        (b"Email,Group,Team no\na@b.org,Lab A,1\n", "Either 'Group' or 'Team no'"),
        (b"Student ID,Team\n71,1\nTotal,1\n", "Line 3 .* not look like a person"),
        pytest.param(
            b"ID\n" + b"".join(b"%d\n" % n for n in range(10_001)), "10,000 people", id="many"
        ),
        (b"Username\nadmin\n", "kept for"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_line(content, message):
    with pytest.raises(InvalidError, match=message):
        read_roster(content)


def test_importing_again_moves_people_and_keeps_their_tokens(tmp_path):
    cup = Cup(tmp_path)
    changed = ROSTER.replace("Bo,red", "Bo,BLUE.") + "ed@example.org,Ed,red\n"
    members = cup.ask("POST", "competitions/cup/roster", content=changed)["members"]
    assert [each["team"] for each in members] == ["red", "blue", "blue", "solo-4", "red"]
    assert [bool(each["token"]) for each in members] == [False] * 4 + [True]
    assert cup.ask("GET", "me", "bo")["teams"] == {"cup": "blue"}


def test_the_ladder_ranks_a_team_only_while_someone_is_in_it(tmp_path):
    cup = Cup(tmp_path)
    cup.submit("ada")
    cup.submit("cy")
    for team, emptied, ranked in (
        ("red", ["blue"], {"red #1"}),
        ("blue", [], {"red #1", "blue #2"}),
    ):
        roster = f"Email,Team\ncy@example.org,{team}"
        assert (
            cup.ask("POST", "competitions/cup/roster", content=roster)["emptied_teams"] == emptied
        )
        assert set(cup.wins("ladder")) == ranked


def test_teams_that_the_first_release_stored_keep_their_entries_but_not_strangers(tmp_path):
    cup = Cup(tmp_path)
    cup.submit("cy")
    with cup.database.begin() as connection:
        for old, new in (("blue", "2.0"), ("red", "No group")):
            connection.execute(update(teams).filter_by(name=old).values(name=new))
    roster = ROSTER.replace("blue", "2.0").replace("red", "No group")
    enrolment = cup.ask("POST", "competitions/cup/roster", content=roster)
    ada, bo, cy, _ = (each["team"] for each in enrolment["members"])
    assert (ada != bo, cy, enrolment["emptied_teams"]) == (True, "2.0", ["No group"])
    assert len(cup.wins("ladder")) == 1


def test_someone_without_a_team_never_joins_one_that_has_their_solo_name(tmp_path):
    cup = Cup(tmp_path)
    roster = "Email,Team\nada@example.org,solo-5\ned@example.org,\n"
    members = cup.ask("POST", "competitions/cup/roster", content=roster)["members"]
    assert [each["team"] for each in members] == ["solo-5", "solo-6"]


def test_no_exported_cell_starts_like_a_formula_under_either_delimiter():
    cells = ["=1+1", "\t@x", "a;=1+1", "a; -1+1", "1.5; -2.5", "a=b", -3]
    lines = csv_text({"cell": cell} for cell in cells).splitlines()[1:]
    assert lines == ["'=1+1", "'\t@x", "a;'=1+1", "a;' -1+1", "1.5; -2.5", "a=b", "-3"]
