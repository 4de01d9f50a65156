"""The real command, with an engine that misbehaves when a request's id tells it to."""

import os
import signal
import sys
import time
from pathlib import Path

from deemster.cli.main import main
from deemster.engine import judge

PROGRAM = [sys.executable, "-P", __file__]

evaluate_request = judge.evaluate_request


def misbehave(request, *version):
    order = request.get("request_id") or ""
    if order == "raise":
        raise ZeroDivisionError
    if order == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if order.startswith("slow "):  # for that many seconds
        time.sleep(float(order.split()[1]))
    while order == "hang" and Path("hang").exists():
        Path("hanging").touch()
        time.sleep(0.02)
    if order.startswith("large "):  # a result of that many MiB
        padding = "x" * (int(order.split()[1]) * 2**20)
        return {**evaluate_request(request, *version), "padding": padding}
    # A signal's name: send it to this process, the first time only.
    if order.startswith("SIG") and not Path(order).exists():
        Path(order).touch()
        os.kill(os.getpid(), getattr(signal, order))
    return evaluate_request(request, *version)


if __name__ in ("__main__", "__mp_main__"):
    judge.evaluate_request = misbehave
if __name__ == "__main__":
    main(prog_name="deemster")
