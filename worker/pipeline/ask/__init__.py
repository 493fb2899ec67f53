"""Answer a question in reviewers' own words: retrieve, rank, then read."""
