"""The loop for small models: code does all it can, and the model picks among a few options."""
