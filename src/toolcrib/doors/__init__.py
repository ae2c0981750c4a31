"""The ways in. A door translates its protocol onto the call path or the loop, nothing else."""
