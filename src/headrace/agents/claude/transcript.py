"""Claude Code's events, for a person to read."""

import json
from collections.abc import Iterator

from headrace.agents.events import RESULT, Event, number, table, tables, text
from headrace.agents.lines import excerpt


def lines_for(event: Event) -> Iterator[str]:
    match event:
        case {"type": "system", "subtype": "init"}:
            yield f"-- {text(event.get('model'))}, conversation {text(event.get('session_id'))}"
        case {"type": "system", "subtype": "api_retry"}:
            yield f"-- retry {number(event.get('attempt'))}: {text(event.get('error'))}"
        case {"type": "system", "subtype": "task_notification"}:
            yield f"-- {text(event.get('summary'))}"
        case {"type": "assistant" | "user", "message": {"content": content}}:
            for block in tables(content):
                yield from _block(block)
        case {"type": "result", "is_error": True}:
            yield f"-- failed: {error_of(event)}"
        case {"type": "result"}:
            yield "-- finished"


def error_of(result: Event) -> str:
    match result:
        case {"errors": [str(error), *_]} | {"result": str(error)} | {"subtype": str(error)}:
            return text(error)
    return ""


def _block(block: Event) -> Iterator[str]:
    match block:
        case {"type": "text"}:
            yield from text(block.get("text"), RESULT).splitlines()
        case {"type": "tool_use", "input": {"command": str(command)}}:
            yield from f"$ {text(command, 2000)}".splitlines()
        case {"type": "tool_use"}:
            given = table(block.get("input"))
            yield f"> {text(block.get('name'))} {text(given.get('file_path') or json.dumps(given), 200)}"
        case {"type": "tool_result", "content": content}:
            parts = [part.get("text") for part in tables(content)] or [content]
            yield from excerpt("\n".join(text(part, RESULT) for part in parts))
