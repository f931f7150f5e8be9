"""What the verifiers share. It uses none of the code that it checks."""
