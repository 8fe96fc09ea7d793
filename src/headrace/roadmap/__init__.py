"""Read, classify and tick a roadmap. Bytes in, values out: nothing here touches a file or a repository."""

from headrace.roadmap.gate import is_gated
from headrace.roadmap.reader import markers, read
from headrace.roadmap.revision import Followed, follow
from headrace.roadmap.source import RoadmapError, find_name
from headrace.roadmap.writer import strike, tick, unstrike

__all__ = [
    "Followed",
    "RoadmapError",
    "find_name",
    "follow",
    "is_gated",
    "markers",
    "read",
    "strike",
    "tick",
    "unstrike",
]
