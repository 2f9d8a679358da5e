"""Deep Sea Treasure: a submarine trades moves against treasure."""
