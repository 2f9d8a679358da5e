"""The compiled searches over vectors of rewards, in which every objective is maximised.

The entry points are `tree.search_tree` and `evolution.search_evolution`. Their rewards come from
`objective_reward.judge_objectives` or `route_reward.judge_flight`.
"""
