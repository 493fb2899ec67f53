"""What the catalogue is sorted by."""
