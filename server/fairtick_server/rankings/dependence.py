"""How much less matches say than their number suggests, because some share a key.

A key may suit one entrant from both sides, or against everybody. So the variance that independent
matches would give is multiplied by a design effect, measured from the results as in a survey that
samples clusters.
"""

import numpy as np
import scipy

from fairtick_server.rankings.duels import Duels
from fairtick_server.rankings.grid import Floats, Integers
from fairtick_server.rankings.statistics import ALPHA

# Until the results show otherwise, the two matches of a meeting are taken to be as good as one.
_ASSUMED_EFFECT = 2.0
_ASSUMED_VARIANCE = 1.0  # the weight of that assumption: two meetings of equals
_BORROWED_FREEDOM = 4  # the degrees of freedom that each entrant borrows from the whole field


def design_effects(duels: Duels, residuals: Floats, variances: Floats) -> Floats:
    """For each entrant, at least 1. The arguments are by match and seat, under independence."""
    everywhere = np.zeros_like(duels.game)
    in_meetings, overall = _effects(
        duels, duels.meeting, everywhere, residuals, variances, _ASSUMED_EFFECT
    )
    in_plays, _ = _effects(duels, duels.play, _strata(duels), residuals, variances, overall)
    return np.asarray(np.maximum(np.maximum(in_meetings, in_plays), 1))


def _strata(duels: Duels) -> Integers:
    """Plays are compared within a game, since being better at one game is no matter of chance.

    Games of a single play can only be compared with each other.
    """
    first_of_play = np.flatnonzero(np.diff(duels.play[:, 0], prepend=-1))
    plays = np.bincount(duels.game[first_of_play, 0])
    return np.where(plays[duels.game] > 1, duels.game + 1, 0)


def _effects(
    duels: Duels,
    cluster: Integers,
    stratum: Integers,
    residuals: Floats,
    variances: Floats,
    assumed: float,
) -> tuple[Floats, float]:
    """How far each entrant's clusters scatter within strata, over how far they would by chance.

    Returns that ratio for each entrant, drawn towards the field's and raised as Student's t is
    above the normal; and the field's ratio.
    """
    used = variances > 0
    entrant = duels.entrant[used]
    _, first, cluster_of = np.unique(
        cluster[used] * duels.field + entrant, return_index=True, return_inverse=True
    )
    residual, variance = (np.bincount(cluster_of, each[used]) for each in (residuals, variances))
    owner = entrant[first]
    _, stratum_of = np.unique(stratum[used][first] * duels.field + owner, return_inverse=True)
    weight = variance / np.bincount(stratum_of, variance)[stratum_of]
    deviation = residual - weight * np.bincount(stratum_of, residual)[stratum_of]

    # A lopsided cluster, with less variance than a meeting of equals, says less about the scatter.
    telling = np.minimum(1, 2 * variance)
    observed, expected, freedom = (
        np.bincount(owner, each, duels.field)
        for each in (deviation**2, variance * (1 - weight), telling * (1 - weight))
    )
    overall = (observed.sum() + assumed * _ASSUMED_VARIANCE) / (expected.sum() + _ASSUMED_VARIANCE)
    own = observed / np.maximum(expected, 1e-12)
    pooled = freedom + _BORROWED_FREEDOM
    doubt = (scipy.special.stdtrit(pooled, ALPHA / 2) / scipy.special.ndtri(ALPHA / 2)) ** 2
    return doubt * (freedom * own + _BORROWED_FREEDOM * overall) / pooled, overall
