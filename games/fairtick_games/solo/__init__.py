"""What the games with one player and one avatar have in common."""
