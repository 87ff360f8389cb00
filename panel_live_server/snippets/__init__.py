"""What a snippet is, where it is kept, and what it must pass before it runs."""
