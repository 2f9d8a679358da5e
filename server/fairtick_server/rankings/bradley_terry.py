"""Strengths by Bradley and Terry's model (1952): i beats j with chance expit(s_i - s_j).

A draw is half a win for each. The fit is the most probable set of strengths under a wide normal
prior, which keeps an unbeaten entrant finite and makes the strengths add up to zero.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import scipy

from fairtick_server.rankings.dependence import design_effects
from fairtick_server.rankings.duels import Duels, Estimates
from fairtick_server.rankings.grid import Floats, Integers
from fairtick_server.rankings.statistics import ALPHA

PRIOR_VARIANCE = 3.0**2  # logits
_TOLERANCE = 1e-7


class Fit(NamedTuple):
    strengths: Estimates
    """In logits."""
    shares: Estimates
    """Of the matches that an entrant would win against the whole field, draws counting half."""


@dataclass(frozen=True)
class _Likelihood:
    """Totals for each entrant and each rival that it met, so every pair is here twice."""

    own: Integers
    rival: Integers
    matches: Floats
    wins: Floats

    @classmethod
    def of(cls, entrants: Integers, shares: Floats) -> Self:
        size = entrants.max() + 1
        pairs, pair_of = np.unique((entrants * size + entrants[:, ::-1]), return_inverse=True)
        matches, wins = (np.bincount(pair_of.ravel(), each) for each in (None, shares.ravel()))
        return cls(pairs // size, pairs % size, matches.astype(float), wins.astype(float))

    def leads(self, strengths: Floats) -> Floats:
        return strengths[self.own] - strengths[self.rival]

    def by_entrant(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.own, values), float)

    def loss(self, leads: Floats) -> tuple[Floats, Floats]:
        """Minus the log-likelihood of each entrant's matches, and its slope in that strength."""
        losses = self.matches * np.logaddexp(0, leads) - self.wins * leads
        slopes = self.matches * scipy.special.expit(leads) - self.wins
        return self.by_entrant(losses), self.by_entrant(slopes)

    def information(self, leads: Floats) -> Floats:
        chances = scipy.special.expit(leads)
        return np.asarray(self.matches * chances * (1 - chances))


def fit(duels: Duels) -> Fit:
    """From the contested matches. An entrant that has none gets NaN."""
    duels = duels.where(duels.contested)
    strengths, shares = np.full((2, 3, duels.field), np.nan)
    if duels.entrant.size:
        rated, entrants = np.unique(duels.entrant, return_inverse=True)
        likelihood = _Likelihood.of(entrants, duels.share)
        best = _most_probable(likelihood, len(rated))
        chances = scipy.special.expit(best[entrants] - best[entrants[:, ::-1]])
        effects = design_effects(duels, duels.share - chances, chances * (1 - chances))
        gains = np.array([np.zeros(len(rated)), *_reaches(likelihood, best, effects[rated])])
        # Strengths add up to zero, so what one gains on the rest is partly their loss.
        strengths[:, rated] = best + gains * (1 - 1 / len(rated))
        shares[:, rated] = [_shares(best, gain) for gain in gains]
    return Fit(Estimates(*strengths), Estimates(*shares))


def _most_probable(likelihood: _Likelihood, size: int) -> Floats:
    def loss(strengths: Floats) -> tuple[float, Floats]:
        losses, slopes = likelihood.loss(likelihood.leads(strengths))
        prior = strengths @ strengths / PRIOR_VARIANCE
        return (losses.sum() + prior) / 2, slopes + strengths / PRIOR_VARIANCE

    def curvature(strengths: Floats, step: Floats) -> Floats:
        information = likelihood.information(likelihood.leads(strengths))
        return likelihood.by_entrant(information * likelihood.leads(step)) + step / PRIOR_VARIANCE

    options = {"gtol": _TOLERANCE}
    found = scipy.optimize.minimize(
        loss, np.zeros(size), method="trust-ncg", jac=True, hessp=curvature, options=options
    )
    return np.asarray(found.x)


def _reaches(likelihood: _Likelihood, best: Floats, effects: Floats) -> list[Floats]:
    """How far each entrant's lead over all the others may fall, and rise, within its interval.

    That is as far as the likelihood-ratio test allows. Unlike a multiple of the standard error,
    it knows that an unbeaten entrant may be much stronger than it seems, but not much weaker.
    """
    size, leads = len(best), likelihood.leads(best)
    information, moved = likelihood.information(leads), 1 - 1 / size
    own_information = likelihood.by_entrant(information)
    hessian = np.diag(own_information + 1 / PRIOR_VARIANCE)
    hessian[likelihood.own, likelihood.rival] = -information
    variances = (np.linalg.inv(hessian).diagonal() - PRIOR_VARIANCE / size) / moved**2
    errors = scipy.special.ndtri(1 - ALPHA / 2) * np.sqrt(variances * effects)
    # The test moves one entrant alone. Its threshold is raised for the doubt about the others.
    allowed = likelihood.loss(leads)[0] + errors**2 * (own_information + moved / PRIOR_VARIANCE) / 2

    def solve(gain: Floats) -> Floats:
        while True:  # Newton's method, which cannot fail on one side of a convex function
            losses, slopes = likelihood.loss(leads + gain[likelihood.own])
            excess = losses + gain * (best + moved * gain / 2) / PRIOR_VARIANCE - allowed
            step = excess / (slopes + (best + moved * gain) / PRIOR_VARIANCE)
            gain = gain - step
            if not (np.abs(step) > _TOLERANCE).any():
                return gain

    return [solve(-errors), solve(errors)]


def _shares(strengths: Floats, gain: Floats) -> Floats:
    against_all = scipy.special.expit((strengths + gain)[:, None] - strengths).sum(axis=1)
    return np.asarray((against_all - scipy.special.expit(gain)) / (len(strengths) - 1))
