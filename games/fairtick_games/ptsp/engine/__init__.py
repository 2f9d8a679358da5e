"""The compiled rules of MO-PTSP."""
