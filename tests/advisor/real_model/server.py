"""A real model behind llama.cpp's server, on loopback. All that it needs is kept in .tools/."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.tools import TOOLS, tool

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

_FOLDER = TOOLS / "model"
_CONVERTER_NEEDS = ["gguf", "huggingface-hub", "ml-dtypes", "safetensors"]


def _weights():
    weights = _FOLDER / f"{Path(MODEL).name}.gguf"
    if not weights.exists():
        python, unfinished = _FOLDER / "converter" / "bin" / "python", weights.with_suffix(".part")
        subprocess.run([sys.executable, "-m", "venv", _FOLDER / "converter"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *_CONVERTER_NEEDS], check=True)
        subprocess.run(
            [python, Path(__file__).with_name("make_gguf.py"), MODEL, unfinished],
            env=os.environ | {"HF_HUB_CACHE": str(_FOLDER / "hub")},
            check=True,
        )
        unfinished.rename(weights)
    return weights


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _wait_until_loaded(process, url):
    while process.poll() is None:
        with suppress(httpx.TransportError):
            if httpx.get(f"{url}/health", trust_env=False).is_success:
                return
        time.sleep(0.2)
    raise AssertionError(f"llama-server ended: see {_FOLDER / 'server.log'}")


@contextmanager
def real_model():
    """Yields the base URL. Sampling is greedy, so that runs can be compared."""
    port = _free_port()
    server = tool("llama-server", "llama.cpp")
    command = [server, "--model", _weights(), "--host", "127.0.0.1", "--port", str(port)]
    command += ["--threads", "1", "--parallel", "1", "--temp", "0", "--repeat-penalty", "1.1"]
    with (
        (_FOLDER / "server.log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as process,
    ):
        try:
            _wait_until_loaded(process, f"http://127.0.0.1:{port}")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
