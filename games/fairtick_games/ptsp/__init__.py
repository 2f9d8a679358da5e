"""The Multi-Objective Physical Travelling Salesman Problem, as played in the 2013 competition."""
