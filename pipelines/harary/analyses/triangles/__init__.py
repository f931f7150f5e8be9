help = "Count triangles by their signs, and test whether there is more balance than by chance."
question = "How balanced is it?"
