"""Train the clause writer."""
