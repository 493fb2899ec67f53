"""Step 3: gather opinions that agree into counted key points."""
