"""The history of published texts and the shop's edits to them, which takedowns reach."""
