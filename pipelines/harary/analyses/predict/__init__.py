help = "Predict the sign of missing ties, and give the features behind each prediction."
question = "What would a missing tie be?"
