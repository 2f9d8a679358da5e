"""How many opponents each entrant is to meet, in a run of two-player games."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("runs", sa.Column("opponents", sa.Integer(), nullable=True))
