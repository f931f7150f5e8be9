help = "Tell whether two graphs are the same. Exits 0 if so, 1 if not, 3 if undecided."
question = "Are these graphs the same?"
