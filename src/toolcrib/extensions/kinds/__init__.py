"""A module for each kind of extension.

Its `describe` gives the tools when the extension is added, and its `run` makes one call.
"""
