"""Codex's events, for a person to read."""

from collections.abc import Iterator

from headrace.agents.events import RESULT, Event, number, table, tables, text
from headrace.agents.lines import excerpt


def lines_for(event: Event) -> Iterator[str]:
    match event:
        case {"type": "thread.started"}:
            yield f"-- conversation {text(event.get('thread_id'))}"
        case {"type": "item.started", "item": {"type": "command_execution", "command": command}}:
            yield from f"$ {text(command, 2000)}".splitlines()
        case {"type": "item.completed", "item": dict(item)}:
            yield from _completed(item)
        case {"type": "error"}:
            yield f"-- {text(event.get('message'))}"
        case {"type": "turn.failed"}:
            yield f"-- failed: {text(table(event.get('error')).get('message'))}"
        case {"type": "turn.completed"}:
            yield "-- finished"


def _completed(item: Event) -> Iterator[str]:
    match item.get("type"):
        case "agent_message":
            yield from text(item.get("text"), RESULT).splitlines()
        case "command_execution":
            yield from excerpt(text(item.get("aggregated_output"), RESULT))
            if status := number(item.get("exit_code")):
                yield f"    (exit {status})"
        case "file_change":
            yield from (f"> {text(each.get('kind'))} {text(each.get('path'))}" for each in tables(item.get("changes")))
        case "mcp_tool_call":
            yield f"> {text(item.get('server'))} {text(item.get('tool'))}"
        case "web_search":
            yield f"> search {text(item.get('query'))}"
        case "error":
            yield f"-- {text(item.get('message'))}"
