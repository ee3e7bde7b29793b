"""The rota of a bakery: who works when, who is free, and who would like to swap."""
