"""Played matches: attempts, results, replays and logs."""
