"""The results once more, flat and indexed, for ranking and paging large runs."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_FILL = """
    INSERT INTO result_seats
    SELECT results.match_id, seats.seat, matches.run_id, matches.level_id, seats.entrant_id,
        matches.repeat, attempt_seats.ending, coalesce(attempt_seats.outcome, ''),
        attempt_seats.score, attempts.ticks, attempt_seats.late_moves
    FROM results
    JOIN matches ON matches.id = results.match_id
    JOIN attempts ON attempts.id = results.attempt_id
    JOIN attempt_seats ON attempt_seats.attempt_id = attempts.id
    JOIN seats ON seats.match_id = matches.id AND seats.seat = attempt_seats.seat
    ORDER BY results.match_id
"""


def upgrade() -> None:
    op.create_table(
        "result_seats",
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("level_id", sa.Integer(), nullable=False),
        sa.Column("entrant_id", sa.Integer(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("ending", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("ticks", sa.Integer(), nullable=False),
        sa.Column("late_moves", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"], ["results.match_id"], name="fk_result_seats_match_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("match_id", "seat", name="pk_result_seats"),
    )
    op.execute(_FILL)
    in_order = ["ending", "outcome", "match_id"]
    op.create_index("ix_result_seats_run", "result_seats", ["run_id", *in_order])
    op.create_index("ix_result_seats_level", "result_seats", ["level_id", *in_order])
    op.create_index(
        "ix_result_seats_entrant", "result_seats", ["entrant_id", *in_order, "level_id"]
    )
