"""What confines a command, a module per mechanism."""
