"""The compiled searches over vectors of rewards, in which every objective is maximised."""
