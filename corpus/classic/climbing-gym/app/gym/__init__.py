"""The members' API of a climbing gym."""
