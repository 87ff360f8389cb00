"""The `pls` command."""
