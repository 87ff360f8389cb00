"""The HTTP door: handlers, who may use them, and the links that lead to them."""
