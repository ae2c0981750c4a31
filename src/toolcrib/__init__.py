"""Safe, undoable hands on your computer for any language model."""
