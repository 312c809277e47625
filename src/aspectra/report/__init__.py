"""From results to an answer: themes, statistics, tables and the HTML page. ``summary`` is the way in.

Nothing is imported here, so that the command line can read ``options`` without loading NumPy.
"""
