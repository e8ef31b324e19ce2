"""Whole web pages that stand alone."""
