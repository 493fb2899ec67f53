"""Step 5: check what a model wrote against the reviews."""
