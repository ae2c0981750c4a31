"""Real database servers on loopback, each with a table of pets."""

import glob
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import pg8000.native
import pymysql
import pytest

from support.processes import wait_until
from support.site import free_port

PASSWORD = "canary/7-secret"
PETS = (
    "CREATE TABLE pets (name VARCHAR(20), age INTEGER)",
    "INSERT INTO pets VALUES ('Rex', 3), ('Zoë', 5)",
)
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def postgres():
    initdb, server = _program("initdb"), _program("postgres")
    with _folder() as (folder, user):
        (folder / "password").write_text(PASSWORD)
        data, port = folder / "data", free_port()
        setup = ["-U", "owner", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *setup, f"--pwfile={folder}/password", data], check=True, **user)
        command = [server, "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", folder, "-F"]
        with _running(command, signal.SIGINT, user):
            login = {"host": "127.0.0.1", "port": port, "password": PASSWORD}
            connection = _once_up(pg8000.native.Connection, "owner", database="postgres", **login)
            with closing(connection):
                for statement in PETS:
                    connection.run(statement)
            yield f"postgresql://owner:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/postgres"


@contextmanager
def mariadb():
    install, server = _program("mariadb-install-db"), _program("mariadbd")
    with _folder() as (folder, user):
        port = free_port()
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M"]
        subprocess.run([install, *common, "--skip-test-db"], check=True, **user)
        statements = [
            "CREATE DATABASE zoo CHARACTER SET utf8mb4",
            "USE zoo",
            "SET NAMES utf8mb4",
            *PETS,
            f"GRANT ALL ON *.* TO owner@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'",
        ]
        (folder / "start.sql").write_text(";\n".join(statements) + ";\n", encoding="utf-8")
        listen = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
        command = [server, *common, *listen, f"--init-file={folder}/start.sql"]
        with _running(command, signal.SIGKILL, user):
            login = {"host": "127.0.0.1", "port": port, "password": PASSWORD}
            _once_up(pymysql.connect, user="owner", ssl_disabled=True, **login).close()
            yield f"mysql://owner:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/zoo"


def _program(name):
    places = [os.environ["PATH"], "/usr/sbin", *glob.glob("/usr/lib/postgresql/*/bin")]
    found = os.name == "posix" and shutil.which(name, path=os.pathsep.join(places))
    return found or pytest.skip(f"{name} is not installed")


@contextmanager
def _folder():
    """Also how to run a program in it: neither server runs as root."""
    with tempfile.TemporaryDirectory() as folder:
        how = {"cwd": folder, **_QUIET}
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            how["user"] = "nobody"
        yield Path(folder), how


@contextmanager
def _running(command, stop, how):
    with subprocess.Popen(command, **how) as process:
        try:
            yield
        finally:
            process.send_signal(stop)


def _once_up(connect, *arguments, **login):
    def attempt():
        try:
            return connect(*arguments, **login)
        except (pg8000.Error, pymysql.Error):
            return None

    return wait_until(attempt)
