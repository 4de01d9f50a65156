"""The command line that the benchmarks have in common."""

from argparse import ArgumentParser


def options(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument(
        "--quick", action="store_true", help="use small sizes: a trial, with rough figures"
    )
    return parser
