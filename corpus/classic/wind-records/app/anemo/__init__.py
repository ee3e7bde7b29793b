"""Historic wind observations, open to everyone."""
