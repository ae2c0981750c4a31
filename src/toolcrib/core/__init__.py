"""Tools, their catalogue and the one path that every call takes."""
