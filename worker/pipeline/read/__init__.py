"""Step 1: find the opinions in each review."""
