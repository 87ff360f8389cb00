"""Each operation, written once. The doors (REST, MCP, pages) only translate to and from these.

The operations are light to import. `core`, which they work on, is not, and is loaded in the background.
"""
