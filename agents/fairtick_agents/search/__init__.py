"""The general compiled searches, and the parts that all searches share.

The entry points are `tree.search_tree`, `expectimax.search_expectimax`, `horizon.search_horizon`
and `width.search_width`. Each sees a game only through `fairtick_games.core.model`, and keeps its
memory in a layout module, which loads without Numba.
"""
