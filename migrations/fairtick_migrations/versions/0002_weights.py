"""The weights of a match's objectives, and how a run is ranked."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("runs", sa.Column("ranking", sa.Text(), nullable=False, server_default="gvgai"))
    op.add_column("runs", sa.Column("weights", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("matches", sa.Column("weights", sa.JSON(), nullable=True))
