"""A private PostgreSQL on loopback. `address()` gives an empty store in a cluster that the whole test run shares."""

import atexit
import os
import pwd
import secrets
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
import psycopg

from tests.needs import need

DEADLINE = 60


class Cluster:
    def __init__(self, *, durable=False):
        self.bin = Path(need("initdb")).parent
        self.password = secrets.token_hex(12)
        self.durable = durable
        # Not under pytest's own folder, which another user may not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="headrace-postgres-"))
        self.as_owner = {"cwd": self.folder, "env": {"LC_ALL": "C"}}
        self.server = None
        (self.folder / "password").write_text(self.password)
        if os.getuid() == 0:  # the server refuses to run as root
            nobody = pwd.getpwnam("nobody")
            self.as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        options = ["--no-sync", "--auth=password", "--pwfile=password", "--username=headrace", "--encoding=UTF8"]
        subprocess.run([self.bin / "initdb", *options, "data"], check=True, capture_output=True, **self.as_owner)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.start()

    def url(self, schema="public", port=None):
        place = f"127.0.0.1:{port or self.port}"
        return f"postgresql://headrace:{self.password}@{place}/postgres?options=-csearch_path%3D{schema}"

    def new_schema(self):
        name = f"store_{secrets.token_hex(6)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return name

    def start(self):
        settings = {
            "port": self.port,
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "fsync": "on" if self.durable else "off",
            "dynamic_shared_memory_type": "mmap",
        }
        command = [self.bin / "postgres", "-D", "data", *(f"--{name}={value}" for name, value in settings.items())]
        with (self.folder / "log").open("a") as log:
            self.server = subprocess.Popen(command, stdout=log, stderr=log, **self.as_owner)
        deadline = time.monotonic() + DEADLINE
        while True:
            with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
                return
            assert self.server.poll() is None, (self.folder / "log").read_text()
            assert time.monotonic() < deadline, "PostgreSQL did not start"
            select.select([], [], [], 0.03)

    def kill(self):
        """`kill -9` of the server and each of its own children, as a power cut would."""
        server = psutil.Process(self.server.pid)
        server.suspend()  # so that it starts no child that would be missed
        children = server.children()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self.server.kill()
        self.server.wait()
        deadline = time.monotonic() + DEADLINE
        while any(map(_alive, children)):
            assert time.monotonic() < deadline, "PostgreSQL did not die"
            select.select([], [], [], 0.01)

    def close(self):
        self.server.send_signal(signal.SIGQUIT)
        self.server.wait()
        shutil.rmtree(self.folder)


def _alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@cache
def cluster():
    """A test that kills it starts it again before it ends."""
    made = Cluster()
    atexit.register(made.close)
    return made


def address():
    return cluster().url(cluster().new_schema())


def move_in(factory, monkeypatch):
    """Give a `factory` fixture an empty PostgreSQL store."""
    monkeypatch.setenv("STORE_PASSWORD", cluster().password)
    factory.configure(store=address().replace(cluster().password, "${STORE_PASSWORD}"))
