"""League files, their runs, and the runner that plays them."""
