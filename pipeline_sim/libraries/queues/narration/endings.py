"""Sentences for how things end: closing, failing, stopping and hanging."""

from pipeline_sim.core.phrases import how_many
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine import events, failures
from pipeline_sim.libraries.queues.engine.events import COORDINATOR, PRODUCER, TRAINER, Event
from pipeline_sim.libraries.queues.engine.trace import Trace
from pipeline_sim.libraries.queues.narration.naming import Naming


class Endings:
    def __init__(self, trace: Trace, naming: Naming) -> None:
        self.trace = trace
        self.scenario = trace.scenario
        self._naming = naming

    def _refused(self, who: str, event: events.Refused) -> str:
        if event.thread == TRAINER and self.trace.left_over:
            return t(
                "The queue is closed and holds only {records}, too few for a batch, so sess.run "
                "raises OutOfRangeError.",
                records=how_many(len(self.trace.left_over)),
            )
        if event.thread == TRAINER:
            return t("The queue is closed and empty, so sess.run raises OutOfRangeError.")
        if isinstance(event.failure, failures.Cancelled):
            return t(
                "{who} finds the queue closed, so it throws away what it was holding.",
                who=who,
            )
        return t(
            "{who} asks for more, but {queue} is closed and empty, so its work is done.",
            who=who,
            queue=self._naming.queue("filenames"),
        )

    def _closes(self, who: str, event: events.Closed) -> str:
        if event.thread == COORDINATOR:
            return t(
                "The Coordinator closes {queue}, which wakes any thread that waits on it.",
                queue=self._naming.queue(event.queue),
            )
        if event.thread == PRODUCER:
            return t(
                "The producer has done its last epoch, so it closes {queue}. Nothing more can go in, but what is "
                "inside can still be taken.",
                queue=self._naming.queue(event.queue),
            )
        if self.scenario.shuffles_records and self.scenario.min_after_dequeue:
            return t(
                "{who} is the last to finish, so it closes the example queue. The trainer may now empty it, whatever "
                "min_after_dequeue says.",
                who=who,
            )
        return t("{who} is the last to finish, so it closes the example queue.", who=who)

    def ending(self, who: str, event: Event) -> str:
        match event:
            case events.Refused():
                return self._refused(who, event)
            case events.Closed():
                return self._closes(who, event)
            case events.Failed(failure=failure):
                words = {"who": who, "error": failure.raised, "cause": self._naming.cause(failure)}
                if self.scenario.coordinator:
                    return t(
                        "{who} fails with {error}, because {cause}. The Coordinator asks every thread to stop.",
                        **words,
                    )
                return t(
                    "{who} fails with {error}, because {cause}. There is no Coordinator to tell the other threads.",
                    **words,
                )
            case events.Ended(stopped=True):
                return t("{who} ends, because the Coordinator has asked every thread to stop.", who=who)
            case events.Ended():
                return t("{who} ends, but its queue stays open while other threads still feed it.", who=who)
            case events.LeftLoop(why="max_batches"):
                return t(
                    "The training loop has had all {count} batches that it wants (max_batches), so it ends.",
                    count=self.scenario.max_batches,
                )
            case events.LeftLoop(why="should_stop"):
                return t(
                    "coord.should_stop() is true, so the trainer leaves its loop. It never gets the records that are "
                    "still in the queue."
                )
            case events.LeftLoop():
                return t("The trainer gets OutOfRangeError, and the training loop is over.")
            case events.StopRequested(thread=thread) if thread == TRAINER:
                return t("The trainer calls coord.request_stop(), which asks every thread to stop.")
            case events.Joined(failure=None) if self.trace.end == "OutOfRangeError" and self.trace.left_over:
                return t(
                    "The program ends normally. The model never saw the {records} left in the queue.",
                    records=how_many(len(self.trace.left_over)),
                )
            case events.Joined(failure=None):
                return t("Every thread has ended, so coord.join returns and the program ends normally.")
            case events.Joined(failure=failures.Failure(raised=raised)):
                return t(
                    "Every thread has ended, and only now does coord.join raise the real error: {error}.", error=raised
                )
            case events.Exited():
                return t("The program ends without calling coord.join, so it never learns whether a thread failed.")
            case events.Hung():
                return self.hang()
        return ""

    def hang(self) -> str:
        """Explain a hang as who waits for whom."""
        failure = self.trace.failure
        if not self.scenario.start_queue_runners:
            return t(
                "The program hangs. The trainer waits for records, but the threads that read them were never started."
            )
        if isinstance(failure, failures.Uninitialized | failures.NoFiles):
            return t(
                "The program hangs. The trainer waits for the reader, and the reader waits for the producer, which has "
                "failed."
            )
        if failure:
            return t(
                "The program hangs. The trainer waits for a thread that has failed, and so will never fill the queue "
                "or close it."
            )
        return t(
            "The program hangs. The trainer waits for a record, but there are none, and the threads keep looking for "
            "ever."
        )
