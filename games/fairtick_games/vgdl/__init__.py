"""The Video Game Description Language, played exactly as Java GVGAI plays it."""
