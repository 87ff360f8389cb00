"""The notebook magics."""
