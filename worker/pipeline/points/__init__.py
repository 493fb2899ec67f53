"""Step 3: gather opinions that agree, and word the point that each gathering makes."""
