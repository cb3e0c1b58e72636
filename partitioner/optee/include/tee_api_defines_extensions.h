/* split_ta.c needs nothing of it. */
