"""What only the owner does, written once for the command line and the console."""
