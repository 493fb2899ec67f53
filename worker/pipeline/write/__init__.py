"""Step 5: plan each summary from the counts, and put it in sentences."""
