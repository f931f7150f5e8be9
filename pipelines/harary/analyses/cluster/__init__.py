help = "Find factions, of any or a set number, and bound how good any could be."
question = "Which groups does it hold?"
