help = "Sort graphs into isomorphism classes."
question = "Are these graphs the same?"
