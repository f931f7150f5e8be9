"""The multicut solver behind `harary.multicut` and `cluster`. `solver.py` is its entrance."""
