"""Every tool over plain HTTP."""
