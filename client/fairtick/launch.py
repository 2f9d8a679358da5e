"""`python -m fairtick.launch FOLDER`: play the agent in a folder, as the agent image does."""

import sys
from pathlib import Path

from fairtick.errors import FairtickError
from fairtick.loading import agent_file_in, class_in_source, source_of
from fairtick.loop import play


def main(folder: Path) -> None:
    try:
        path = agent_file_in(folder.absolute())
        play(class_in_source(source_of(path), path)())
    except FairtickError as error:
        sys.exit(str(error))
    except ModuleNotFoundError as error:
        error.add_note(
            "The agent image has fairtick, fairtick_games, NumPy and Numba. For modules of your "
            "own, submit their folder. For another library, install it in a Dockerfile."
        )
        raise


if __name__ == "__main__":
    main(Path(*sys.argv[1:2]))
