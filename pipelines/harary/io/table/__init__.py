"""What tables of every format share: which columns are the ends and the sign, and what their cells mean."""
