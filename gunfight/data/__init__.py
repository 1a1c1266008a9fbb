"""Reading, overlaying and checking TOML into typed models."""
