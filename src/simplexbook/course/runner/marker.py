"""The process that marks typed answers. It reads them by a grammar, and runs none of them."""

import gc
import json
from functools import cache

from simplexbook.exercises._kinds.credit import credit_for
from simplexbook.exercises._kinds.exercise import Exercise

from .sandbox.channel import Channel


def serve(channel: Channel) -> None:
    """The first request passes on the command's thresholds for collecting garbage."""
    gc.set_threshold(*channel.receive()["gc"])
    gc.freeze()
    channel.send({})
    while True:
        request = channel.receive()
        try:
            reply = credit_for(_exercise(request["exercise"]), request["answer"])._asdict()
        except Exception as error:
            reply = {"verdict": "unread", "reason": f"the checker failed with {error!r:.200}"}
        channel.send(reply)


@cache
def _exercise(data: str) -> Exercise:
    return Exercise._from_data(json.loads(data))
