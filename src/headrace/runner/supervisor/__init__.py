"""The detached process that carries one run from its workspace to its exit status.

One lives for each run and every run waits for it to start, so it imports little, and only the standard library.
"""
