"""Runs: detached processes, the proof that they are ours, and the sandbox."""
