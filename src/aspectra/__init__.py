"""Aspect-based sentiment analysis."""
