"""Step 4: check each point against the opinions, and count only those that make it."""
