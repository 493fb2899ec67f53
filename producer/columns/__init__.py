"""What the columns of a file mean: by the flags, by their names, and by what they hold."""
