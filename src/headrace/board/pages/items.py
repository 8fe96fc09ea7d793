"""The list of items, each one's history, and `why`."""

from math import ceil
from typing import Annotated

from fastapi import APIRouter, Query, Response

from headrace.board.pages import Page
from headrace.board.present import Factory, Number
from headrace.model.standing import is_unroutable
from headrace.reports.listing import listing
from headrace.reports.why import why

router = APIRouter()
PAGE_SIZE = 50
MOST_LINES = 200


@router.get("/items")
def items(
    context: Factory,
    product: str = "",
    state: str = "",
    words: str = "",
    number: Annotated[int, Query(alias="page", ge=1)] = 1,
) -> Response:
    page, floor = Page(context), context.store.floor()
    unroutable = {item.id for item in floor.unfinished if is_unroutable(item, floor)}
    named = None if state in ("", "all", "unroutable") else state
    found = listing(context, product or None, named, everything=state == "all")
    found = [
        item
        for item in reversed(found)
        if words.casefold() in f"#{item.id} {item.title}".casefold()
        and (state != "unroutable" or item.id in unroutable)
    ]
    pages = max(1, ceil(len(found) / PAGE_SIZE))
    number = min(number, pages)
    return page.show(
        "items.html",
        items=found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE],
        total=len(found),
        unroutable=unroutable,
        query={"product": product, "state": state, "words": words},
        number=number,
        pages=pages,
    )


@router.get("/items/{number}")
def item(context: Factory, number: Number) -> Response:
    page, store = Page(context), context.store
    return page.show(
        "item.html",
        item=store.items.get(number),
        reasons=why(context, str(number)),
        notes=store.items.notes(number),
        runs=store.runs.of_item(number),
        history=store.journal.of_item(number)[-MOST_LINES:],
    )


@router.get("/why/{subject}")
def reasons(context: Factory, subject: str) -> Response:
    page, found = Page(context), why(context, subject)
    known = {item.subject: item for item in context.store.items.unfinished()}
    return page.show("why.html", subject=subject, items=known, reasons=found[:MOST_LINES], total=len(found))
