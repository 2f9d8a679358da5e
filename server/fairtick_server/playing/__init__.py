"""Playing a match: a function from a specification to a record, and the processes it runs in."""
