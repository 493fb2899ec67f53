"""Train the models that revsum learns from reviews."""
