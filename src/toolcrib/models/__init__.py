"""Finding, starting and talking to a language model."""
