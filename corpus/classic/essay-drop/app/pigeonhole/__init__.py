"""The history department's pigeonhole, where students hand in their essays."""
