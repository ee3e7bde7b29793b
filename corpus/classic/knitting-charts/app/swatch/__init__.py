"""Colourwork charts: their formats, their storage and their pages."""
