"""Exchange with the objects of other libraries. None of them is imported until it is used."""
