"""Step 2: choose a product's aspects, and give each opinion its own."""
