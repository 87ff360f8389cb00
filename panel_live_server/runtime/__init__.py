"""What runs inside a snippet's kernel.

It needs only Panel and ipykernel, and is loaded by path (see `boot.py`), so it also works in an
environment where this package is absent. One kernel serves one run, so the runtime is free to
change the process: its streams, its working directory and its libraries' settings.
"""
