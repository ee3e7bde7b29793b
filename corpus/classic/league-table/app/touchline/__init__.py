"""Tables, scorers and results of the Wendle Valley Sunday League."""
