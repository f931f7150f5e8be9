help = "Bound the fewest signs whose change leaves two clean camps, with a certificate."
question = "How balanced is it?"
