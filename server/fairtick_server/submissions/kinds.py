"""What a file's name says that it holds."""

from fairtick.competitions import SubmissionKind
from fairtick_server.errors import InvalidError

SUFFIXES: dict[str, SubmissionKind] = {
    ".py": "file",
    ".zip": "folder",
    **dict.fromkeys((".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"), "image"),
}


def kind_of_file(name: str) -> SubmissionKind:
    for suffix, kind in SUFFIXES.items():
        if name.lower().endswith(suffix):
            return kind
    raise InvalidError(
        f"{name} is not a .py file, a .zip of a folder, or an image saved as .tar or .tar.gz. "
        "An agent in another language is sent as its folder, with a Dockerfile."
    )
