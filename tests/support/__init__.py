"""Servers and runners that the tests share. Every server is the tests' own, on loopback."""
