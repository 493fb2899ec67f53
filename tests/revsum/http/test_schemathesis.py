import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tests.support.catalogue import drain, reviews_of, store
from tests.support.web import listening


def test_no_request_made_from_the_schema_is_a_server_error(configure, database):
    store(database, reviews_of("a"))
    drain(database)
    with listening() as address:
        schema = schemathesis.openapi.from_url(f"{address}/openapi.json")
        operations = [each.ok() for each in schema.get_all_operations()]
        # Deletions go last, so that the other routes have a product to work on.
        for operation in sorted(operations, key=lambda each: each.method.upper() == "DELETE"):
            assert max(statuses_of(operation)) < 500


def statuses_of(operation):
    statuses = set()
    cases = operation.as_strategy()
    if operation.body or operation.query:
        cases |= operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(cases, st.booleans())
    def send(case, of_a_stored_product):
        if of_a_stored_product and "product_id" in (case.path_parameters or {}):
            case.path_parameters["product_id"] = "a"
        checks = [not_a_server_error, response_schema_conformance]
        statuses.add(case.call_and_validate(checks=checks, timeout=90).status_code)

    send()
    return statuses
