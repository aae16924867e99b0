"""`recall serve`: the page, REST and MCP over HTTP, in one process."""
