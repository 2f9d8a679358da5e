"""A contestant's pages: competitions, uploads and submissions."""

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from fairtick.competitions import Allowance, Submission
from fairtick_server.accounts.routes import who_am_i
from fairtick_server.competitions import routes as api
from fairtick_server.competitions.routes import NamedCompetition
from fairtick_server.dependencies import Asker, Database, SignedIn
from fairtick_server.errors import RefusalError
from fairtick_server.site.routing import page_router
from fairtick_server.site.templating import redirect, render
from fairtick_server.submissions import arrival
from fairtick_server.submissions import routes as submissions
from fairtick_server.submissions.kinds import SUFFIXES, kind_of_file
from fairtick_server.submissions.routes import OwnSubmission

router = page_router()


@router.get("/competitions")
def competition_list(request: Request, database: Database, asker: Asker) -> Response:
    found = api.list_competitions(database, asker)
    if len(found) == 1:
        return redirect("competitions", found[0].name)
    return render(request, "competitions", competitions=found)


@router.get("/competitions/{competition}")
def competition_page(
    request: Request, database: Database, named: NamedCompetition, asker: Asker
) -> Response:
    team = who_am_i(database, asker).teams.get(named.name) if asker.role else None
    allowance: Allowance | None = None
    refusal = None
    if team:
        try:
            allowance = arrival.admit(database, named, asker, "image")
        except RefusalError as error:
            refusal = str(error)
    return render(
        request,
        "competition",
        competition=api.get_competition(database, named.name, asker),
        team=team,
        allowance=allowance,
        refusal=refusal,
        suffixes=SUFFIXES,
        submissions=submissions.list_submissions(asker, database, named) if asker.role else [],
    )


@router.post("/competitions/{competition}/submissions", status_code=202)
async def upload(
    asker: SignedIn, request: Request, database: Database, named: NamedCompetition, file: str
) -> Submission:
    """The body is the file itself, as for the API, so that it is stored as it arrives."""
    kind = kind_of_file(file)
    allowance = await run_in_threadpool(arrival.admit, database, named, asker, kind)
    return await submissions.submit(allowance, request, database, named, asker, kind)


@router.get("/submissions/{submission}")
def submission_page(request: Request, own: OwnSubmission) -> Response:
    return render(request, "submission", submission=own)


@router.post("/submissions/{submission}/enter")
def enter(own: OwnSubmission, database: Database, asker: SignedIn) -> Response:
    submissions.enter_submission(own, database, asker)
    return redirect("submissions", own.id)
