"""Who is asking: accounts, their tokens and their roles."""
