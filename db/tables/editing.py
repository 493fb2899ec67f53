"""Earlier texts, and the shop's edits."""
