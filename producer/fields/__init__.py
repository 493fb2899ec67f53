"""One value at a time: from what a cell holds to what is stored."""
