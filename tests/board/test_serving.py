"""The board as a part of `up`."""

import socket
import subprocess
import sys
import threading

import httpx

from headrace.board import _listen, serving


def test_a_port_in_use_is_refused_unless_no_board_is_served(factory):
    factory.product()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]

        refusal = factory("up", "--port", port, status=1)["error"]

        assert refusal["code"] == "port-in-use"
        assert f"{port}, is in use. Give another with `--port N`" in refusal["message"]
        assert factory("up", "--until-idle", "--port", port)["errors"] == {}
    assert factory("status")["healthy"]


def test_the_board_stops_with_a_visitor_connected_and_its_port_is_free_at_once(factory):
    factory.product()
    with httpx.Client(trust_env=False, timeout=60) as visitor:
        with serving(lambda: factory.context, 0) as link:
            assert visitor.get(link).status_code == 303
        assert "board" not in [thread.name for thread in threading.enumerate()]

        with serving(lambda: factory.context, httpx.URL(link).port) as again:
            assert again == link


def test_no_answer_is_held_back_for_an_acknowledgement():
    with _listen(0) as listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_log_file_gets_no_token_and_the_web_stack_waits_for_a_visitor(factory, tmp_path):
    factory.product()
    command = [sys.executable, "-Ximporttime", "-m", "headrace", "--config", factory.path, "up", "--port", "0"]
    log = tmp_path / "up.log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as daemon:
        try:
            while daemon.poll() is None and not any(beat.last_pass for beat in factory.store.heartbeats.all()):
                factory.clock.sleep(0.02)
        finally:
            daemon.terminate()

    said = log.read_text()
    assert "Board: http://127.0.0.1:" in said
    assert (tmp_path / "state/board.token").read_text().strip() not in said
    assert "headrace.board" in said
    assert "fastapi" not in said
