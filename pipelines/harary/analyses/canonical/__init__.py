help = "Give a graph a canonical order and hash, and find its symmetries."
question = "Are these graphs the same?"
