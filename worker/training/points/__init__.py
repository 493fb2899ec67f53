"""Train the two models of key points, the writer and the matcher, from one set of examples."""
