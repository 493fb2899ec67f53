"""Train the opinion reader."""
