"""Competitions: their phases, teams and grades. Each phase is played as a league."""
