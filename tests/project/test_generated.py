import json
from functools import reduce

import jsonschema
import orjson
import pytest
from faststream.specification.asyncapi.v3_0_0.schema import ApplicationSchema

from deemster.messages.answer import answer
from deemster.messages.kinds import KINDS
from scripts.generate import generated
from tests.support.commands import ROOT, VECTORS, json_lines
from tests.support.requests import example


def validator(name):
    schema = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_generated_files_are_up_to_date():
    files = generated()
    stale = [path for path, text in files.items() if (ROOT / path).read_text("utf-8") != text]
    assert not stale, "Run `make generate`."
    assert {f"schemas/{path.name}" for path in (ROOT / "schemas").iterdir()} <= files.keys()


def test_the_answer_to_every_vector_fits_its_schema():
    validators = {name: validator(name) for name in ("rejection", *(f"{k}-result" for k in KINDS))}
    seen = set()
    for path in VECTORS.glob("*.jsonl"):
        for case in json_lines(path.read_text()):
            answered = json.loads(orjson.dumps(answer(orjson.dumps(case["request"]))))
            name = "rejection" if "code" in answered else f"{answered['kind']}-result"
            validators[name].validate(answered)
            seen.add(name)
    assert seen >= {"rejection", "judge-result", "selection-result"}


def test_what_crosses_the_streams_fits_its_schema(queue):
    for kind in KINDS:
        validator(f"{kind}-request").validate(example(kind))
        queue.add(example(kind), kind=kind)
    queue.add("not JSON")
    queue.start("advisor")
    queue.start("worker")
    for result in queue.messages("results", at_least=3):
        validator(f"{result['kind']}-result").validate(result)
    validator("rejection").validate(queue.messages("rejected", at_least=1)[0])
    validator("advice").validate(queue.messages("advice", at_least=1)[0])


@pytest.mark.parametrize("kind", KINDS)
def test_the_schemas_refuse_what_is_wrong(kind):
    assert not validator(f"{kind}-request").is_valid({"request_id": "r1"})
    result = answer(orjson.dumps(example(kind)))
    assert not validator(f"{kind}-result").is_valid(result | {"evaluation_hash": "0"})


def test_asyncapi_is_well_formed_and_its_references_resolve():
    references = []

    def collect(value):
        references.extend([value["$ref"]] if "$ref" in value else [])
        return value

    document = json.loads((ROOT / "schemas" / "asyncapi.json").read_text(), object_hook=collect)
    ApplicationSchema.model_validate(document)
    assert len(references) > 30
    for reference in references:
        assert reduce(dict.get, reference.split("/")[1:], document), reference
