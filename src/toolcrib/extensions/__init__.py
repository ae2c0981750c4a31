"""What the owner adds to the catalogue. It is listed from saved descriptions, and run on demand.

Each kind is a module in `kinds/`. `shelf` keeps what was added, and `catalogue` offers it.
"""
