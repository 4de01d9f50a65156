"""The real command, with an engine that misbehaves when a request's id tells it to."""

import os
import signal
import sys
from pathlib import Path

from deemster.cli.main import main
from deemster.engine import judge

PROGRAM = [sys.executable, "-P", __file__]

evaluate_request = judge.evaluate_request


def misbehave(request):
    order = request.get("request_id") or ""
    if order == "raise":
        raise ZeroDivisionError
    if order == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    # A signal's name: send it to this process, the first time only.
    if order.startswith("SIG") and not Path(order).exists():
        Path(order).touch()
        os.kill(os.getpid(), getattr(signal, order))
    return evaluate_request(request)


if __name__ in ("__main__", "__mp_main__"):
    judge.evaluate_request = misbehave
if __name__ == "__main__":
    main(prog_name="deemster")
