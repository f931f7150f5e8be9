help = "Pair vertices along heavy positive edges."
