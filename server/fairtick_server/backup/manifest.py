"""What a backup is: a zip file of `manifest.json`, `tables/NAME.jsonl` and the data's files."""

from datetime import datetime

from pydantic import BaseModel

from fairtick.errors import FairtickError

FORMAT = 1
MANIFEST = "manifest.json"
TOKEN_FILE = "admin.token"
KEPT_FILES = (TOKEN_FILE, "games", "submissions")
"""All of the data folder that is neither the database, a lock, a cache nor a user's login."""


class BackupError(FairtickError):
    """A backup cannot be made or restored."""


class Manifest(BaseModel):
    format: int = FORMAT
    version: str
    revision: str
    created_at: datetime
    data_folder: str
    rows: dict[str, int]
    files: int

    def describe(self) -> str:
        counts = (
            f"{name}: {self.rows.get(name, 0):,}"
            for name in ("leagues", "results", "accounts", "submissions")
        )
        return f"{', '.join(counts)}, files: {self.files:,}"


def table_entry(name: str) -> str:
    return f"tables/{name}.jsonl"
