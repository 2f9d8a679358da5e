"""The strongest agent for MO-PTSP: it keeps improving a whole flight while it flies it."""
