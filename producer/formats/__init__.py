"""From a file of any supported format to rows of named values."""
