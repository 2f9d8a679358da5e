"""Standings and statistics, as functions of the set of results."""
