help = "Find a largest connected set of vertices among which every cycle is balanced."
question = "Which groups does it hold?"
