"""The rules of VGDL, compiled. `tick.py` is the place to start reading."""
