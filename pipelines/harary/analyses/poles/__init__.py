help = "Find the two opposed groups at the heart of a conflict, and leave everyone else neutral."
question = "Which groups does it hold?"
