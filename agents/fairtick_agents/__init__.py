"""Fairtick's built-in agents. Leagues find them through the entry-point group `fairtick.agents`."""
