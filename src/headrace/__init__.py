"""headrace: the control plane for a software factory staffed by coding agents."""

__version__ = "0.1.0"
