"""Step 4: turn key points into a summary."""
