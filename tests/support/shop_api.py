"""A small shop with an OpenAPI spec, served by a Site."""

import json


def _parameter(name, place="query", kind="string", **more):
    return {"name": name, "in": place, "schema": {"type": kind, **more}}


def shop_spec(scheme=None, **more):
    customer_id = _parameter("customer_id", "path", "integer")
    customer = {
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Customer"}}}
    }
    order_filters = [_parameter("status", enum=["paid", "refunded"]), _parameter("coupon")]
    paging = [_parameter(name) for name in ("page", "offset", "cursor", "starting_after")]
    return {
        "openapi": "3.0.3",
        "info": {"title": "Shop"},
        "servers": [{"url": "/{version}", "variables": {"version": {"default": "v1"}}}],
        "paths": {
            "/customers": {"post": {"summary": "Create a customer", "requestBody": customer}},
            "/customers/search": {
                "get": {"summary": "Search customers", "parameters": [_parameter("q")]}
            },
            "/customers/{customer_id}": {
                "parameters": [customer_id],
                "get": {"summary": "Get a customer", "operationId": "getCustomer"},
                "delete": {"summary": "Delete a customer"},
            },
            "/customers/{customer_id}/orders": {
                "get": {
                    "summary": "List a customer's orders",
                    "parameters": [customer_id, *order_filters],
                }
            },
            "/products": {"get": {"summary": "List products", "parameters": paging}},
            "/products/{sku}": {"get": {"summary": "Get a product"}},
        },
        "components": {
            "securitySchemes": {"key": scheme} if scheme else {},
            "schemas": {
                "Customer": {
                    "required": ["name"],
                    "properties": {
                        "id": {"type": "integer", "readOnly": True},
                        "name": {"type": "string"},
                        "age": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
                        "friends": {"items": {"$ref": "#/components/schemas/Customer"}},
                    },
                }
            },
        },
        **more,
    }


def serve_shop(site, scheme=None, **more):
    """Returns the spec's URL."""
    people = [{"id": 7, "name": "Dana Reed"}, {"id": 8, "name": "Dana Stone"}]
    site.page("/v1/customers/search", {"results": people})
    site.page("/v1/customers/8", people[1])
    site.page("/v1/customers/8/orders", [{"id": 1, "title": "Teapot"}])
    site.page("/v1/products", [{"name": "Teapot"}])
    site.routes["/v1/customers"] = lambda handler: handler.reply(handler.visit.json(), status=201)
    return site.page("/openapi.json", shop_spec(scheme, **more))


def api_visits(site):
    return [visit for visit in site.visits if visit.path.startswith("/v1/")]


def sent(site):
    return [f"{visit.method} {visit.path}" for visit in api_visits(site)]


def choosing(option="", **values):
    """A scripted model's reply to either question, whichever is asked."""

    def reply(request):
        asked = request["response_format"]["json_schema"]["schema"]["properties"]
        return json.dumps({name: {"option": option, **values}.get(name) for name in asked})

    return reply
