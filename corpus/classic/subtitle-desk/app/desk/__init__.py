"""Small jobs on SubRip files."""
