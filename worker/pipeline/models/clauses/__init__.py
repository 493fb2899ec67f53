"""The clause writer: it words what a few opinions have in common."""
