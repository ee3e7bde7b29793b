"""Open figures from the borough's air monitoring network."""
