"""A real HTTP server on loopback, to be notified and pinged."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.factory import DEADLINE

SECRET = "s3cr3t-t0ken"


class Listener:
    def __init__(self):
        self.notices, self.pings, self.status = [], 0, 200
        self.answering = threading.Event()
        self.answering.set()
        self.news = threading.Condition()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.notify_url = f"json://127.0.0.1:{self.server.server_port}/{SECRET}?rto=600"
        self.ping_url = f"http://127.0.0.1:{self.server.server_port}/{SECRET}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def _handler(self):
        listener = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                with listener.news:
                    if listener.status == 200 and body:
                        listener.notices.append(json.loads(body))
                    listener.pings += not body
                    listener.news.notify_all()
                listener.answering.wait()
                self.send_response(listener.status)
                self.end_headers()

            def do_GET(self):
                self.do_POST()

            def log_message(self, *_):
                pass

        return Handler

    @property
    def texts(self):
        return [f"{notice['title']}\n{notice['message']}" for notice in self.notices]

    def wait_for(self, condition):
        with self.news:
            assert self.news.wait_for(condition, DEADLINE)

    def close(self):
        self.answering.set()
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def listener(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    made = Listener()
    yield made
    made.close()


def later(factory, seconds=90):
    """Let time pass, with the jobs settled before and after. By default, long enough for a batch to leave."""
    factory.settle()
    factory.clock.advance(seconds)
    factory.settle()
