"""uvicorn, made to sit quietly on a thread."""

import asyncio
import socket

import uvicorn
from anyio.to_thread import current_default_thread_limiter
from starlette.types import ASGIApp

MAX_CONNECTIONS = 128
WORKERS = 6  # threads that run routes, each with its own connection to the store


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, stopped: socket.socket) -> None:
        super().__init__(config)
        self.stopped = stopped

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        current_default_thread_limiter().total_tokens = WORKERS
        await super().startup(sockets)

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second, to refresh the Date header and to look at a flag."""
        self.stopped.setblocking(False)
        await asyncio.get_running_loop().sock_recv(self.stopped, 1)


def serve(app: ASGIApp, listener: socket.socket, stopped: socket.socket) -> None:
    """Until `stopped` can be read."""
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,  # the link holds the token
        proxy_headers=False,
        server_header=False,
        limit_concurrency=MAX_CONNECTIONS,
    )
    asyncio.run(_Server(config, stopped).serve([listener]))
