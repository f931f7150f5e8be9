help = "Sort graphs into isomorphism classes."
