"""Reads VGDL game and level files, and reports their faults and traps."""
