"""The route that brings a stage its scenes, on a real server."""

import json

import pytest

from benchmarks.simulated_visitor import key_of, visiting
from tests.server import finish, serving


@pytest.fixture(scope="module")
def url():
    with serving() as server:
        yield server.url


def request(visitor, at, **changes):
    return {"epoch": visitor.epoch, "at": at, "wanted": [at], "has": [], "serial": 1} | changes


async def post(visitor, body, token=None):
    """The status and the text of the reply."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    status, reply = await visitor.http.fetch(f"/boostlab/stage/{token or visitor.token}", content)
    return status, reply.decode()


def test_a_visitor_reaches_only_their_own_run_and_place(url):
    async def visit():
        async with visiting(url, "data=dosage") as one, visiting(url, "data=iris") as other:
            assert await post(other, request(one, key_of(0))) == (200, "{}")
            assert (await post(other, request(one, key_of(0)), one.token[:-1]))[0] == 404
            await one.go(0)
            await other.rerun()
            assert "stage=base" in one.link and "stage=base" not in other.link

    finish(visit())


def test_the_place_follows_a_step_but_not_one_from_an_earlier_run(url):
    async def visit():
        async with visiting(url, "data=dosage") as visitor:
            late = request(visitor, key_of(0))
            reply = json.loads((await post(visitor, request(visitor, key_of(1), answers="hide")))[1])
            assert "stage=gradients" in reply["link"] and {"place.step", "place.answers"} <= set(
                reply["place"]
            )
            await visitor.change(reg_lambda=0.5)
            assert visitor.index == 1
            assert await post(visitor, late) == (200, "{}")
            await visitor.rerun()
            assert "stage=gradients" in visitor.link

    finish(visit())


def test_a_hidden_answer_is_not_in_the_reply(url):
    async def visit():
        async with visiting(url, "data=dosage") as visitor:
            hidden = json.dumps([2, *[None] * 6, "hidden"])
            assert "120.3" in (await post(visitor, request(visitor, key_of(2))))[1]  # the first split's gain
            status, text = await post(visitor, request(visitor, hidden, answers="hide"))
            assert status == 200 and "the best cut" in text and "120.3" not in text

    finish(visit())


def test_a_damaged_request_is_refused_and_moves_nothing(url):
    async def visit():
        async with visiting(url, "data=dosage") as visitor:
            link, good = visitor.link, request(visitor, key_of(0))
            for body in (b"{", b"\xff", [], {}, good | {"at": key_of(10**6)}, good | {"answers": "guess"}):
                assert (await post(visitor, body))[0] == 400
            await visitor.rerun()
            assert visitor.link == link
            assert (await post(visitor, good | {"has": ["0" * 2**18]}))[0] == 413

    finish(visit())
