"""The owner's web page: see what models did, approve it, take it back."""
