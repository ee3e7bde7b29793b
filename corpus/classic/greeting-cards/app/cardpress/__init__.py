"""Cardpress: pick a design, write inside it and pass the link on."""
