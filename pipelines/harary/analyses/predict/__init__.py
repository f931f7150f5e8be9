help = "Predict the sign of missing ties, and give the features behind each prediction."
