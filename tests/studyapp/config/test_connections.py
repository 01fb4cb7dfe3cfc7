"""Connections to the real web server that break in mid-request."""

import socket
from pathlib import Path
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from tests.support.installation import wait_for

CSRF = "a" * 32


@pytest.mark.parametrize(("missing", "logins"), [(0, 1), (3, 0)], ids=["whole", "cut-off"])
def test_a_form_that_is_cut_off_is_not_acted_on(site, missing, logins):
    User.objects.create_superuser("ann", password="secret")
    body = urlencode({"csrfmiddlewaretoken": CSRF, "username": "ann", "password": "secret", "note": "x" * 9}).encode()
    head = (
        f"POST /admin/login/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken={CSRF}\r\nConnection: close\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n"
    )

    with socket.create_connection(("127.0.0.1", site.port), timeout=60) as link:
        link.sendall(head.encode() + body[: len(body) - missing])
        if missing:
            link.shutdown(socket.SHUT_WR)
        reply = link.makefile("rb").readline()

    assert reply.split()[1] == (b"302" if logins else b"403")
    assert Session.objects.count() == logins


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="It reads Linux's table of sockets.")
def test_the_server_probes_a_client_that_falls_silent(site):
    with socket.create_connection(("127.0.0.1", site.port)) as link:
        ends = f"0100007F:{site.port:04X} 0100007F:{link.getsockname()[1]:04X}"

        def has_keep_alive_timer():
            rows = Path("/proc/net/tcp").read_text().splitlines()
            return any(ends in row and row.split()[5].startswith("02:") for row in rows)

        assert wait_for(has_keep_alive_timer, seconds=20)
