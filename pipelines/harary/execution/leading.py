"""Has one worker lead a piece of work, while the client shows its messages and passes signals on to it.

The lead has a client of its own, with which it spreads samples and analyses over the other workers. If it
dies, another worker starts the work again, from the checkpoint if there is one.
"""

import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import closing
from typing import Any, NamedTuple

import distributed
from distributed.core import Status

from ..core.analysis import Context
from ..core.deadline import Deadline
from ..core.errors import HararyError, RunError
from ..core.messages import Event, note, recording, replaying
from .dispatcher import LAST_CALL_SECONDS
from .inspection import MEMORY_ADVICE, PAUSED, Roster, ask, in_background, reaching_scheduler
from .signals import STOP_REQUEST, HeldSignals, StopRequest
from .tasks import DEATHS, LostError, all_lost, failure, fetch

POLL_SECONDS = 0.25
SAVE_SECONDS = LAST_CALL_SECONDS + 10

Work = Callable[[distributed.Client, str], Any]
"""It gets the lead's client and address, and returns None if it cannot be done on this worker."""

_RUNNING: dict[str, tuple[list[Event], StopRequest]] = {}  # on a worker, by the key of the task


class Ended(NamedTuple):
    """What a call on a worker returned or raised, and what it said meanwhile."""

    value: Any
    error: Exception | None
    events: list[Event]

    def result(self) -> Any:
        """The value or the error, after the messages."""
        with replaying() as replay:
            replay(self.events)
        if self.error is not None:
            raise self.error
        return self.value


def recorded(call: Callable[..., Any], *arguments: Any, events: list[Event] | None = None) -> Ended:
    events = [] if events is None else events
    with recording(events):
        try:
            return Ended(call(*arguments), None, events)
        except (HararyError, CancelledError) as error:
            return Ended(None, error.with_traceback(None), events)


def run_on_lead(context: Context, new_work: Callable[[], Work]) -> Any:
    """The value of the work, or None if no worker can do it. Each attempt asks for new work."""
    timeout, unable, deaths = context.cluster.cluster_timeout, set[str](), 0
    with closing(Roster(context.client, context.running.device, timeout)) as roster:
        while True:
            roster.wait_for_answers()
            if not roster.fit:
                raise all_lost(timeout, roster.faults)
            if not (able := roster.fit - unable):
                return None
            address, has_saved = min(able), Deadline(2 * context.cluster.checkpoint_every)
            try:
                if (value := _Watch(context.client, roster, address).run(new_work())) is not None:
                    return value
                unable.add(address)
            except LostError:
                deaths = 1 if has_saved.expired and context.checkpoint else deaths + 1
                if deaths >= DEATHS * max(len(roster.live), 1):
                    cause = f"They may be out of memory. {MEMORY_ADVICE}"
                    raise RunError(f"{deaths} workers in turn died while leading the job. {cause}") from None
                note(f"Lost the worker at {address}, which led the job. Another takes over.")


class _Watch:
    def __init__(self, client: distributed.Client, roster: Roster, address: str) -> None:
        self._client, self._roster, self._address = client, roster, address
        self._key, self._shown, self._has_begun = f"harary-lead-{uuid.uuid4().hex}", 0, False

    def run(self, work: Work) -> Any:
        with reaching_scheduler():
            task = fetch(self._client.submit(_lead, self._key, work, key=self._key, workers=self._address))
        try:
            with HeldSignals() as signals:
                self._follow(task, signals)
                ended = self._outcome(task) if task.done() else Ended(None, None, [])
                stopped = ended._replace(error=None) if signals.pending else ended
                return stopped._replace(events=ended.events[self._shown :]).result()
        finally:
            task.cancel()

    def _follow(self, task: Future[Ended], signals: HeldSignals) -> None:
        """Until the task ends, or a signal has come and the lead has nothing more to save."""
        poll, asked_to_stop, patience = self._poll(False), False, Deadline(SAVE_SECONDS)
        with replaying() as replay:
            while not wait([task], POLL_SECONDS).done:
                patience = patience if signals.pending else Deadline(SAVE_SECONDS)
                if poll.done():
                    answer = None if poll.exception() else poll.result()
                    events, is_saving = answer if isinstance(answer, tuple) else ([], False)
                    self._shown, self._has_begun = self._shown + len(events), self._has_begun or bool(answer)
                    replay(events)
                    if asked_to_stop and not is_saving:
                        return
                    poll = self._poll(asked_to_stop := bool(signals.pending))
                if patience.expired:
                    return
                self._roster.update()
                is_stuck = self._roster.faults.get(self._address) == PAUSED and not self._has_begun
                if is_stuck or self._address not in self._roster.live:
                    raise LostError("the lead is lost")

    def _poll(self, stop: bool) -> Future[Any]:
        return in_background(
            self._client, ask(self._client, self._address, _report, self._key, self._shown, stop)
        )

    @staticmethod
    def _outcome(task: Future[Ended]) -> Ended:
        try:
            ended = task.result()
        except LostError:
            raise
        except Exception as error:
            raise failure(error) from error
        is_cut_off = isinstance(ended.error, CancelledError)
        return ended._replace(error=LostError("the lead is lost")) if is_cut_off else ended


def _lead(key: str, work: Work) -> Ended:
    worker, events = distributed.get_worker(), list[Event]()

    def is_abandoned() -> bool:
        state = getattr(worker.state.tasks.get(key), "state", "cancelled")
        return state == "cancelled" or worker.status not in (Status.running, Status.paused)

    _RUNNING[key] = events, StopRequest(is_abandoned)
    token = STOP_REQUEST.set(_RUNNING[key][1])
    distributed.secede()  # two jobs on one cluster must not wait for each other's lead
    try:
        return recorded(work, distributed.get_client(), worker.address, events=events)
    finally:
        STOP_REQUEST.reset(token)
        _RUNNING.pop(key, None)


def _report(key: str, shown: int, stop: bool) -> tuple[list[Event], bool] | None:
    """The lead's new messages, and whether it has progress to save."""
    if (running := _RUNNING.get(key)) is None:
        return None
    events, request = running
    request.is_made |= stop
    return events[shown:], request.is_held
