"""The short form of `python -m tests.generated`."""

from sqlalchemy import select
from tests.generated import fill, send_generated
from tests.postgres import on_both_databases

from fairtick_server.storage.tables import entrants


@on_both_databases
def test_no_request_gets_a_server_error_or_a_reply_unlike_the_schema(tmp_path):
    cup = fill(tmp_path)
    sender = send_generated(cup, examples=4, seed=1)
    assert sender.faults == {}
    routes = {label for label, _ in sender.statuses}
    assert len(sender.never_accepted) < len(routes) / 2
    with cup.database.connect() as connection:
        kinds = {spec["kind"] for spec in connection.scalars(select(entrants.c.spec))}
    assert kinds == {"installed", "folder"}  # no file, command or image came in over HTTP
