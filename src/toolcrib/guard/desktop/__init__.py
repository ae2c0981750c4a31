"""The screen, windows, keyboard, mouse and clipboard, and who may use them."""
