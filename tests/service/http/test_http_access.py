import socket
from contextlib import closing

import pytest
from click.testing import CliRunner

from deemster.cli.main import main
from deemster.service.http.settings import HttpSettings
from tests.support.http import serving

BODIES = {"/v1/evaluations": {"piece": ""}, "/evaluate": {"piece": ""}, "/evaluate/batch": []}


@pytest.fixture(scope="module")
def server():
    with serving(DEEMSTER_HTTP_TOKEN="open-sesame\n") as server:
        yield server


@pytest.mark.parametrize("path", BODIES)
def test_every_evaluation_needs_the_token(server, path):
    def post(**headers):
        return server.client.post(path, json=BODIES[path], headers=headers)

    assert post().headers["www-authenticate"] == "Bearer"
    for wrong in (
        b"Bearer",
        b"Bearer open",
        b"Bearer open-sesame!",
        b"Bearer \xe9",
        b"open-sesame",
    ):
        assert post(authorization=wrong).status_code == 401
    assert post(authorization="Bearer open-sesame").status_code == 200


def test_the_token_is_checked_before_the_body_is_read(server):
    with closing(server.connection()) as connection:
        connection.request("POST", "/evaluate", headers={"Content-Length": "1000"})
        assert connection.getresponse().status == 401


def test_the_open_documentation_names_the_token(server):
    assert server.client.get("/docs").status_code == 200
    paths = server.client.get("/openapi.json").json()["paths"]
    assert all(paths[path]["post"]["security"] == [{"HTTPBearer": []}] for path in BODIES)


@pytest.mark.parametrize(
    ("host", "token", "exposed"),
    [
        ("127.0.0.1", "", False),
        ("::1", "", False),
        ("localhost", "", False),
        ("0.0.0.0", "", True),
        ("0.0.0.0", " \n", True),
        ("::", "", True),
        ("127.0.0.1.example.com", "", True),
        ("0.0.0.0", "secret", False),
    ],
)
def test_only_loopback_goes_without_a_token(host, token, exposed):
    assert HttpSettings(host=host, token=token).is_exposed is exposed


@pytest.mark.parametrize(
    ("options", "variables", "error"),
    [
        (["--host", "0.0.0.0"], {"DEEMSTER_HTTP_TOKEN": ""}, "set DEEMSTER_HTTP_TOKEN"),
        ([], {"DEEMSTER_HTTP_PROCESSES": "two"}, 'DEEMSTER_HTTP_PROCESSES: found "two"'),
        (["--banks", "absent.yaml"], {}, "absent.yaml: cannot be read"),
        ([], {}, "cannot listen on 127.0.0.1"),
    ],
)
def test_a_server_that_cannot_start_says_why(options, variables, error):
    # The port is taken, so that a check which fails to refuse leaves no server behind.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = ["serve", f"--port={taken.getsockname()[1]}", *options]
        done = CliRunner().invoke(main, arguments, env=variables, catch_exceptions=False)
    assert done.exit_code == 2
    assert error in done.stderr
