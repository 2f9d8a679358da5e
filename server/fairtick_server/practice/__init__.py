"""Unranked matches that anyone may open."""
