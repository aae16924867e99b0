"""The eight MCP tools. Each only translates a call to `Recall`."""
