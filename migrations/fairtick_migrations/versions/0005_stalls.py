"""How many of an attempt's moves a stall of the host held up."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("attempts", sa.Column("stalled_moves", sa.Integer(), nullable=True))
