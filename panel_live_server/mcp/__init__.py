"""The MCP door. `prompts` is light to import, so that `pls mcp` can answer a handshake by itself."""
