"""Body to Body: camera specifications, side by side."""
