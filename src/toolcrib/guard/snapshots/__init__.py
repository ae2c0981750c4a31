"""Copies of the roots, from which what a command did can be taken back."""
