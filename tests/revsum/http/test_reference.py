"""The OpenAPI document describes every field, and its examples work as they stand."""

from pathlib import Path

import pytest
from pydantic import TypeAdapter

from revsum import Revsum, Summary
from tests.support.catalogue import drain

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

DEMO = Path(__file__).parents[3] / "examples" / "made-up-reviews.csv"


def operations_of(document):
    return [
        (method.upper(), path, operation)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    ]


def resolved(schema, document):
    name = schema.get("$ref", "").rpartition("/")[2]
    return document["components"]["schemas"][name] if name else schema


def fields_in(part, document):
    """Each field, at any depth, as its full name and its description."""
    if isinstance(part, dict):
        part = resolved(part, document)
        for name, field in part.get("properties", {}).items():
            yield f"{part.get('title')}.{name}", field.get("description")
        part = list(part.values())
    for each in part if isinstance(part, list) else ():
        yield from fields_in(each, document)


def examples_of(holder, document):
    """Those of a parameter or a body, wherever OpenAPI lets them stand."""
    if "example" in holder:
        return [holder["example"]]
    named = [each["value"] for each in holder.get("examples", {}).values()]
    schema = holder["schema"]
    return named or schema.get("examples") or resolved(schema, document).get("examples", [])


def requests_from_examples(path, operation, document):
    given = {"path": {}, "query": {}, "header": {}}
    for parameter in operation.get("parameters", ()):
        examples = examples_of(parameter, document)
        assert examples or not parameter["required"], (
            f"{path} has no example of {parameter['name']}"
        )
        if examples:
            given[parameter["in"]][parameter["name"]] = examples[0]
    bodies = [None]
    if body := operation.get("requestBody"):
        # With none, the reference makes one up, of "string" and the least numbers.
        bodies = examples_of(body["content"]["application/json"], document)
        assert bodies, f"{path} has no example of its body"
    url = path.format(**given["path"])
    return [{"url": url, "params": given["query"], "json": each} for each in bodies]


def test_every_field_is_described(client):
    document = client.get("/openapi.json").json()
    described = {}
    for _, _, operation in operations_of(document):
        described.update(fields_in(operation, document))
        for each in operation.get("parameters", ()):
            described[f"{operation['operationId']}({each['name']})"] = each.get("description")

    assert [name for name, description in described.items() if not description] == []
    of_a_summary = TypeAdapter(Summary).json_schema()["properties"]
    assert {
        "Citation.quote",
        "Problem.detail",
        *(f"Summary.{name}" for name in of_a_summary),
    } <= set(described)


def test_every_example_works_on_the_demo(client, database, database_url):
    with Revsum(database_url) as service:
        service.ingest(DEMO)
    drain(database)
    document = client.get("/openapi.json").json()

    def takedowns_last(found):
        method, path, _ = found
        return (method == "DELETE", path.endswith("{product_id}") and method == "DELETE")

    operations = sorted(operations_of(document), key=takedowns_last)
    answers = [
        client.request(method, **request)
        for method, path, operation in operations
        for request in requests_from_examples(path, operation, document)
    ]

    assert [(each.url, each.text) for each in answers if not each.is_success] == []
    sent = {each.url.path: each for each in answers}
    assert sent["/v1/requeue"].json() == {"requeued": ["demo-tablet"]}
    assert (sent["/v1/reviews"].json()["added"], sent["/v1/reviews"].json()["rejected"]) == (1, 0)
