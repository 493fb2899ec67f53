"""The routers, in the order that they are tried. A product's own path would take any other."""

from revsum.http.api import alerts, catalogue, editing, evidence, operations, products, reviews
from revsum.http.pages import alerts as alert_pages
from revsum.http.pages import catalogue as catalogue_pages
from revsum.http.pages import editing as editing_pages
from revsum.http.pages import operations as operations_page
from revsum.http.pages import products as product_pages
from revsum.http.pages import reviews as review_pages
from revsum.http.pages import sign_in, trends

API = [
    each.router for each in (catalogue, evidence, alerts, editing, products, reviews, operations)
]
PAGES = [
    each.router
    for each in (
        catalogue_pages,
        review_pages,
        alert_pages,
        trends,
        editing_pages,
        product_pages,
        operations_page,
        sign_in,
    )
]
