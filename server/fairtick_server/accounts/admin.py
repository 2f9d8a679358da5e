"""The admin token."""

import os
import secrets
from pathlib import Path

from fairtick_server.storage.database import data_folder


def token_path() -> Path:
    return data_folder() / "admin.token"


def admin_token() -> str:
    """The token in its file. A missing or empty file gets a new one, for its owner only."""
    with open(token_path(), "a+", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.seek(0)
        token = file.read().strip()
        if not token:
            token = secrets.token_urlsafe(32)
            file.write(f"{token}\n")
    return token
