"""The HTTP server that carries the other doors: who may connect, and the log of it."""
