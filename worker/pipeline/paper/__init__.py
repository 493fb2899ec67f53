"""The `paper` profile: MRCBert as it was published."""
