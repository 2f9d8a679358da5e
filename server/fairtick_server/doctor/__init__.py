"""Examining this machine: its timing noise, and the sandbox that its engine really gives."""
