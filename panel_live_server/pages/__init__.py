"""The feed, add and admin pages: Panel apps that reach the server through `client`."""
