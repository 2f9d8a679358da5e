"""The compiled searches. Each sees a game only through `fairtick_games.core.model`."""
