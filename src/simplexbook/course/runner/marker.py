"""The process that marks typed answers. It reads them by a grammar, and runs none of them."""

import gc
import json
from functools import cache

from simplexbook.exercises._kinds.credit import credit_for
from simplexbook.exercises._kinds.exercise import Exercise

from .sandbox.channel import Channel


def serve(channel: Channel) -> None:
    # SymPy keeps objects by the million, and Python would search them for garbage again and again.
    gc.set_threshold(50_000, 20)
    gc.freeze()
    while True:
        request, reply = channel.receive(), {}
        try:
            if request:
                reply = credit_for(_exercise(request["exercise"]), request["answer"])._asdict()
        except Exception as error:
            reply = {"verdict": "unread", "reason": f"the checker failed with {error!r:.200}"}
        channel.send(reply)


@cache
def _exercise(data: str) -> Exercise:
    return Exercise._from_data(json.loads(data))
