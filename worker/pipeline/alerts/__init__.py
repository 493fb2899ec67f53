"""What is dangerous, and what has got worse."""
