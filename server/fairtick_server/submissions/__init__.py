"""Uploaded agents, from their arrival to their entry."""
