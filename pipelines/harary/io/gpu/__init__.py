"""Reading with cuDF and from cuGraph. Importing a module here imports cuDF, which takes seconds."""
