AIDS = {}
