"""Signing in by OAuth, for connectors that can't be given a key."""
