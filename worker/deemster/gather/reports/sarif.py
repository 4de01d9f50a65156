"""SARIF 2.1 logs."""

from collections.abc import Iterable, Iterator

from pydantic import TypeAdapter, ValidationError

from deemster.engine.core.errors import Location, dotted
from deemster.engine.core.wording import describe
from deemster.files.json_stream import Cursor, misshapen, open_json
from deemster.files.reading import SourceError
from deemster.gather.reports.formats import Report
from deemster.gather.reports.sarif_run import Reported, RunContext, file_reference, reported
from deemster.gather.reports.sarif_shapes import Artifact, Result, Run
from deemster.gather.reports.scan import LocatedList, Scan

_WHAT = "SARIF 2.1"
_RESULT = TypeAdapter(Result).validator
_RESULT_FIELDS = frozenset(Result.__annotations__)
_RUN_FIELDS = {field.alias for field in Run.model_fields.values()}


def read_sarif(report: Report) -> list[Scan]:
    with open_json(report.path, report.chunks) as cursor:
        return [scan for _ in cursor.items() for scan in _log(cursor, report.path)]


def _log(cursor: Cursor, path: str) -> list[Scan]:
    if not cursor.at_object:
        raise SourceError(path, f"is not {_WHAT}: wanted an object with version and runs")
    version, runs = None, None
    for key in cursor.fields():
        if key == "version":
            version = cursor.take()
            if not str(version).startswith("2.1"):
                raise SourceError(path, f"is not {_WHAT}: its version is {describe(version)}")
        elif key == "runs":
            runs = [_run(cursor, path, ["runs", n]) for n in _items(cursor, path, ["runs"])]
        else:
            cursor.skip()
    if runs is None:
        raise SourceError(path, f"is not {_WHAT}: it has no runs")
    return runs


def _run(cursor: Cursor, path: str, location: Location) -> Scan:
    """Rules and artifacts may follow the results, so those wait in short form until the end."""
    if not cursor.at_object:
        raise SourceError(path, f"is not {_WHAT}: {dotted(location)} is not an object")
    fields, artifacts = {}, []
    results: list[Reported] | None = None
    for key in cursor.fields():
        if key == "results" and not cursor.at_null:
            results = list(reported(_results(cursor, path, [*location, key])))
        elif key == "artifacts":
            listed = ([*location, key, n] for n in _items(cursor, path, [*location, key]))
            locations = (Artifact.read(cursor.take(), path, at, _WHAT).location for at in listed)
            artifacts = list(map(file_reference, locations))
        elif key in _RUN_FIELDS and not cursor.at_null:
            fields[key] = cursor.take()
        else:
            cursor.skip()
    run = Run.read(fields, path, location, _WHAT)
    context, fault = RunContext(run, artifacts), _fault(run, results)
    return Scan(
        run.tool.driver.name,
        results=LocatedList(context.findings(results or ())),
        errors=LocatedList(context.errors()),
        fault=fault,
        has_results=bool(results or not fault),
    )


def _results(cursor: Cursor, path: str, location: Location) -> Iterator[Result]:
    for index in _items(cursor, path, location):
        try:
            yield _RESULT.validate_python(cursor.take(_RESULT_FIELDS))
        except ValidationError as error:
            raise misshapen(error, path, [*location, index], _WHAT) from None


def _fault(run: Run, results: list[Reported] | None) -> str:
    external = run.external_property_file_references
    if not all(invocation.execution_successful for invocation in run.invocations):
        return "says that it failed"
    if external.results or external.invocations:
        return "keeps a part of its run in other files, which are not read"
    return "gave no results" if results is None else ""


def _items(cursor: Cursor, path: str, location: Location) -> Iterable[int]:
    if not (cursor.at_list or cursor.at_null):
        raise SourceError(path, f"is not {_WHAT}: {dotted(location)} is not a list")
    return cursor.items() if cursor.at_list else ()
