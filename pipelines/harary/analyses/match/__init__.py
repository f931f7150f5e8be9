help = "Pair vertices along heavy positive edges."
question = "Which groups does it hold?"
