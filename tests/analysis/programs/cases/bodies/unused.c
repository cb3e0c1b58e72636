// The analysis never opens the body of an external.
