"""The routes of Local Agent Server, as translations onto the call path."""
