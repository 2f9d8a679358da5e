"""The web site. Its pages ask the same functions as the API, with the same rights."""
