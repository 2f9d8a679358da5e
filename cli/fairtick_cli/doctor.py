"""`fairtick doctor`."""

from typing import Annotated

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import say, show, show_json, show_rows


def doctor(
    moves: Annotated[
        int, typer.Option(min=1, max=100_000, help="Of 40 ms each, in a trial of the timing.")
    ] = 100,
    as_json: AsJson = False,
) -> None:
    """Check the container engine, and say how many matches at once are fair on this machine."""
    from fairtick_server.doctor.containment import check_containment
    from fairtick_server.doctor.noise import measure_noise

    say("Measuring timing noise...")
    trials = measure_noise(moves)
    fair = trials[-1].matches if trials[-1].fair else 0
    say("Checking containers...")
    checks = list(check_containment())
    if as_json:
        show_json({"fair_matches": fair, "noise": trials, "checks": checks})
    else:
        rows = [(check.name, check.status, check.detail) for check in checks]
        show_rows(["Check", "Status", "Found"], rows, (0, 1, 2))
        figures = [
            (
                each.matches,
                f"{each.late_share:.1%}",
                f"{each.lost_share:.1%}",
                f"{each.longest_stall_ms:.1f} ms",
            )
            for each in trials
        ]
        show("")
        show_rows(["Matches at once", "Late moves", "Time lost", "Longest stall"], figures, ())
        advice = f"use --workers {fair}" if fair else "stop other programs, or use a counted budget"
        show(f"\nFair matches at once: {fair}; {advice}.")
    if any(check.status == "failed" for check in checks):
        raise typer.Exit(1)
