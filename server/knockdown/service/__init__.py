"""JSON-RPC over WebSocket and HTTP. Holds nothing between requests."""
