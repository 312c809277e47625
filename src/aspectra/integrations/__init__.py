"""Data frames, Spark and the HTTP service. Each module imports its own library, so this one imports none."""
