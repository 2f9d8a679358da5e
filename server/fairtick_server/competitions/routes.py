from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response

from fairtick.competitions import Competition, Enrolment, Grade
from fairtick.results import Estimate
from fairtick_server.competitions import phases, store, views
from fairtick_server.competitions.apply import apply
from fairtick_server.competitions.enrolment import enrol
from fairtick_server.competitions.file import plan_competition
from fairtick_server.competitions.grades import grades_of
from fairtick_server.competitions.roster import MAX_ROSTER_BYTES, read_roster
from fairtick_server.competitions.store import StoredCompetition
from fairtick_server.dependencies import ADMINS_ONLY, Asker, Database, Workers
from fairtick_server.leagues.estimate import estimate
from fairtick_server.leagues.routes import TOML_BODY, SentFile
from fairtick_server.reports.formats import csv_text
from fairtick_server.web import documented_file, read_body

router = APIRouter(prefix="/competitions", tags=["competitions"])


def _named_competition(database: Database, competition: str) -> StoredCompetition:
    with database.connect() as connection:
        return store.find_competition(connection, competition)


async def _sent_roster(request: Request) -> bytes:
    return await read_body(request, MAX_ROSTER_BYTES)


NamedCompetition = Annotated[StoredCompetition, Depends(_named_competition)]


@router.get("")
def list_competitions(database: Database, asker: Asker) -> list[Competition]:
    with database.connect() as connection:
        names = store.competition_names(connection)
    return [views.describe(database, name, asker) for name in names]


@router.post("", dependencies=ADMINS_ONLY, openapi_extra=TOML_BODY)
def apply_competition(database: Database, source: SentFile, asker: Asker) -> Competition:
    """Create the competition whose file is the body, or bring it up to date."""
    plan = plan_competition(source, base=None)
    apply(database, plan)
    return views.describe(database, plan.file.name, asker)


@router.get("/{competition}")
def get_competition(database: Database, competition: str, asker: Asker) -> Competition:
    return views.describe(database, competition, asker)


@router.post(
    "/{competition}/roster", dependencies=ADMINS_ONLY, openapi_extra=documented_file("text/csv")
)
def import_roster(
    database: Database, named: NamedCompetition, content: Annotated[bytes, Depends(_sent_roster)]
) -> Enrolment:
    """Add or update the people of the CSV file in the body. New accounts come with tokens."""
    return enrol(database, named, read_roster(content))


@router.get(
    "/{competition}/grades",
    dependencies=ADMINS_ONLY,
    response_model=list[Grade],
    responses={200: {"content": {"text/csv": {}}}},
)
def export_grades(
    database: Database,
    named: NamedCompetition,
    phase: str | None = None,
    format: Literal["json", "csv"] = "json",
) -> list[Grade] | Response:
    """Each person's result in a phase, by default the last."""
    grades = grades_of(database, named, phase)
    if format == "json":
        return grades
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    content = csv_text(grade.model_dump() for grade in grades).encode("utf-8-sig")
    headers = {"Content-Disposition": 'attachment; filename="grades.csv"'}
    return Response(content, media_type="text/csv", headers=headers)


@router.get("/{competition}/phases/{phase}/estimate", dependencies=ADMINS_ONLY)
def estimate_phase(
    database: Database, named: NamedCompetition, phase: str, workers: Workers
) -> Estimate:
    """How long it takes to play the phase with the entries as they stand."""
    with database.connect() as connection:
        plan, _ = phases.plan_with_entries(connection, named, named.phase(phase))
    return estimate(database, plan, workers)


@router.post("/{competition}/phases/{phase}/close", dependencies=ADMINS_ONLY)
def close_phase(
    database: Database, named: NamedCompetition, phase: str, asker: Asker
) -> Competition:
    """Close it now, with all before it. A final then starts."""
    phases.close_phase(database, named, phase)
    return views.describe(database, named.name, asker)


@router.post("/{competition}/phases/{phase}/reveal", dependencies=ADMINS_ONLY)
def reveal_phase(
    database: Database, named: NamedCompetition, phase: str, asker: Asker
) -> Competition:
    """Make a hidden phase that has closed public."""
    phases.reveal_phase(database, named, phase)
    return views.describe(database, named.name, asker)
