"""Everyday requests to a small model, through toolcrib and through a plain tool loop."""
