"""What outlives a chat: memories, todos and tasks."""
