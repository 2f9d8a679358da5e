"""The rules of a match and its clock, and the HTTP routes through which agents play."""
