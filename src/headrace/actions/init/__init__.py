"""`headrace init`: a config written from what is here."""

from headrace.actions.init.factory import Founded, init
from headrace.actions.init.findings import Finding

__all__ = ["Finding", "Founded", "init"]
