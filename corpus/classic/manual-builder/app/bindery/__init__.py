"""Previews instruction manuals that are written in a subset of DocBook 5."""
