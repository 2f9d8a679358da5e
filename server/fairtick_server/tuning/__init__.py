"""Evolving the weights that an agent uses on each leg of its route."""
