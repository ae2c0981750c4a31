"""JSON, YAML and TOML: reading their values, and changing them in place."""
