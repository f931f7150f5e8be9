help = "Rank the vertices: signed degrees, the PN index, the eigenvector, and fairness and goodness."
question = "Who matters?"
