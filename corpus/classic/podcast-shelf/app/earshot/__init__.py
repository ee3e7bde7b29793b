"""Earshot: a shared shelf of podcasts, to which any listener may add."""
