"""The strongest general agent, and the searches that only it uses."""
