"""What toolcrib keeps between runs, outside every workspace."""
