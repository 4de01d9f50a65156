import sys
import time
from contextlib import suppress

import click
import orjson

from deemster.cli.output import format_option
from deemster.cli.queue import connection_options, with_link
from deemster.cli.render.streams import streams_table
from deemster.cli.terminal import badge, printable, warn
from deemster.client import Settings, UnavailableError
from deemster.engine.core.wording import plural
from deemster.service.status import Status, read_status

_WATCH_SECONDS = 2


@click.command("status")
@click.option("--watch", "-w", is_flag=True, help="Refresh every two seconds.")
@format_option("text", "json")
@connection_options
def command(watch: bool, output_format: str, settings: Settings) -> None:
    """Show streams, groups and consumers, and warn of what can lose data or stall."""

    def show() -> None:
        status = with_link(settings, read_status)
        if watch and output_format == "text" and sys.stdout.isatty():
            click.clear()
        click.echo(orjson.dumps(status) if output_format == "json" else _text(status))

    if not watch:
        show()
        return
    with suppress(KeyboardInterrupt):
        while True:
            try:
                show()
            except UnavailableError as error:
                warn(str(error))
            time.sleep(_WATCH_SECONDS)


def _text(status: Status) -> str:
    counts = [
        plural(status.partitions, "partition"),
        plural(status.workers, "worker"),
        plural(status.advisors, "advisor"),
        plural(status.rejections, "rejection"),
    ]
    if status.advice_missed:
        counts.append(f"{plural(status.advice_missed, 'request')} missed by advisors")
    blocks = [f"Redis at {status.redis}: {', '.join(counts)}", streams_table(status.streams)]
    if status.warnings:
        blocks.append(
            "\n".join(f"{badge('WARN')}  {printable(w.message)}" for w in status.warnings)
        )
    return "\n\n".join(blocks)
