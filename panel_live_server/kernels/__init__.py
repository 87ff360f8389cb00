"""A dedicated ipykernel for each run, ready before it is asked for."""
