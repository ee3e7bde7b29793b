"""Postcodes of the Harrowmere district, as pages and as an open API."""
