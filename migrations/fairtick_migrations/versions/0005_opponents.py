"""How many opponents each entrant is to meet, in a run of two-player games."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("runs", sa.Column("opponents", sa.Integer(), nullable=True))
