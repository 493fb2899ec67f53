"""How large input may be. Each limit is far above real use, and keeps memory bounded."""

MAX_TEXT_LENGTH = 100_000
MAX_TITLE_LENGTH = 10_000
MAX_LABEL_LENGTH = 1_000
"""A category, a product's name or a version."""
MAX_ROW_LENGTH = 2_000_000
"""Characters in one line, one quoted row or one item of a JSON list."""
MAX_SKIPPED_LENGTH = 100_000_000
"""How far to look for the end of a line that is too long, before giving up on the file."""
MAX_COLUMNS = 2_000
MAX_JSON_DEPTH = 100
MAX_XLSX_BYTES = 250_000_000
"""Unpacked. A sheet is read into memory whole."""
MAX_XLSX_CELLS = 20_000_000
