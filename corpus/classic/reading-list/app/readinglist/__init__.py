"""Long Reads: a public list of articles, to which any reader may add."""
