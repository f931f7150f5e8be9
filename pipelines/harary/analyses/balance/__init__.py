help = "Find who stands with the majority and which ties are contested, as graphB+ does."
question = "Who matters?"
