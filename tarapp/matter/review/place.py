"""Where the reviewer left off."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from tarapp.domain.errors import TarappError
from tarapp.matter.matter import Matter
from tarapp.matter.produce.privilege import PrivilegeQueue
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.queues import Chosen, Queue, Served
from tarapp.matter.validation.samples import sample_named
from tarapp.matter.validation.sampling import SampleQueue

_PLACE = "place"
Makers = Sequence[Callable[[Matter], Queue]]


def remember_place(matter: Matter, number: int | None = None) -> None:
    queue = matter.part(Review).queue
    members = queue.members(matter.coding)
    place = {"queue": queue.name, "number": number, "out of turn": bool(number and not members[number])}
    if isinstance(queue, Chosen):
        place |= {"title": queue.title, "query": queue.query, "members": np.packbits(members).tobytes().hex()}
    elif isinstance(queue, SampleQueue):
        place["sample"] = queue.sample_name
    matter.remember(_PLACE, place)


def resume_place(matter: Matter, offered: Makers) -> Served | None:
    place, review, coding = matter.setting(_PLACE, {}), matter.part(Review), matter.coding
    with suppress(TarappError):
        if (queue := _queue_of(matter, place, offered)) and queue.remaining():
            review.choose(queue)
    number = place.get("number")
    if number and number < coding.catalogue.size and not review.blind:
        if review.queue.members(coding)[number]:
            return review.queue.show(number)
        if place.get("out of turn") and coding.visible[number]:
            return review.open(number)
    return review.serve()


def _queue_of(matter: Matter, place: dict[str, Any], offered: Makers) -> Queue | None:
    if "members" in place:
        members = np.unpackbits(np.frombuffer(bytes.fromhex(place["members"]), np.uint8)).astype(bool)
        return Chosen(matter, place["title"], members, place["query"])
    if "sample" in place:
        return SampleQueue(matter, sample_named(matter, place["sample"]))
    # Produce offers the privilege queue, but is built after Review.
    queues = (make(matter) for make in (*offered, PrivilegeQueue))
    return next((queue for queue in queues if queue.name == place.get("queue")), None)
