help = "Give a graph a canonical order and hash, and find its symmetries."
