"""The transformer method: one encoder pass for each sentence feeds every head."""
