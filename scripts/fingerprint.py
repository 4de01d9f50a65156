"""Record a fingerprint of each evaluator's code under its version.

A version that is recorded keeps its fingerprint: changed code needs a new version. Pass
--unreleased to record again a version that no release has carried.
"""

import ast
import hashlib
import json
import sys
from pathlib import Path

from deemster.messages.kinds import KINDS, evaluator

ROOT = Path(__file__).parents[1]
ENGINE = ROOT / "worker" / "deemster" / "engine"
RECORD = ROOT / "tests" / "vectors" / "fingerprints.txt"


def fingerprint(kind: str, engine: Path = ENGINE) -> str:
    """Of the evaluator and the shared core, with comments, docstrings and formatting left out."""
    sources = sorted(path for part in ("core", kind) for path in (engine / part).rglob("*.py"))
    code = {
        path.relative_to(engine).as_posix(): _essence(ast.parse(path.read_bytes()))
        for path in sources
    }
    return hashlib.sha256(json.dumps(code).encode()).hexdigest()


def recorded() -> dict[tuple[str, str], str]:
    rows = map(str.split, RECORD.read_text().splitlines())
    return {(kind, version): digest for kind, version, digest in rows}


def _essence(node: object) -> object:
    """As `ast.dump`, less the empty fields by which Python's versions differ."""
    if isinstance(node, list):
        return [_essence(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        fields = ((name, _essence(value)) for name, value in ast.iter_fields(node))
        return [type(node).__name__, {name: value for name, value in fields if value}]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def main() -> None:
    record = recorded()
    for kind in KINDS:
        version, digest = evaluator(kind).VERSION, fingerprint(kind)
        if record.get((kind, version), digest) != digest and "--unreleased" not in sys.argv:
            sys.exit(f"The code of {kind} {version} has changed. Raise its VERSION first.")
        record[kind, version] = digest
    RECORD.write_text("".join(f"{k} {v} {digest}\n" for (k, v), digest in record.items()))
    print(f"Wrote {RECORD.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
