"""What the ways are called, and the sentences that give the answer."""

from collections.abc import Mapping
from dataclasses import replace

from pipeline_sim.core.words import Text, t
from pipeline_sim.feeding import Bottleneck, Setup, Way
from pipeline_sim.feeding.measuring import Figures, measure
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.web.units import duration, memory, percent

NAMES = {
    Way.PRELOADED: Text("Preloaded in memory"),
    Way.FEED_DICT: Text("Placeholder and feed_dict"),
    Way.ONE_READER: Text("Queue, one reader"),
    Way.MANY_READERS: Text("Queue, a reader per thread"),
    Way.SMALL_FILES: Text("Queue, many small files"),
    Way.TF_DATA: Text("tf.data pipeline"),
    Way.DATA_LOADER: Text("PyTorch DataLoader"),
}
MOMENTS = {
    Moment.FIRST_BATCH: Text("First batch"),
    Moment.MID_RUN: Text("Mid-run"),
    Moment.LONGEST_WAIT: Text("Longest wait"),
}


def summary(setup: Setup, way: Way) -> str:
    """Say in a few words how a way works."""
    if way is Way.DATA_LOADER and not setup.threads(way):
        way = Way.FEED_DICT
    return {
        Way.PRELOADED: t("Load everything, then train"),
        Way.FEED_DICT: t("One thread loads, then trains"),
        Way.ONE_READER: t("Threads load from one file"),
        Way.MANY_READERS: t("Each thread reads its own file"),
        Way.SMALL_FILES: t("One reader, a file per record"),
        Way.TF_DATA: t("One reader; works ahead in parallel"),
        Way.DATA_LOADER: t("Each worker makes whole batches"),
    }[way]


def lanes(setup: Setup, way: Way) -> list[str]:
    """Name the timeline's rows above the trainer's."""
    numbers = range(setup.threads(way))
    if not numbers:
        return [t("Loading")]
    if way is Way.DATA_LOADER:
        return [t("Worker {number}", number=number) for number in numbers]  # PyTorch counts them from 0
    if way is Way.TF_DATA:
        return [t("Call {number}", number=number + 1) for number in numbers]
    return [t("Thread {number}", number=number + 1) for number in numbers]


def headline(setup: Setup, way: Way, results: Mapping[Way, Figures]) -> str:
    """Set a way's time against that of the way it is best compared with, where the two have the same settings."""
    times = {each.value: duration(figures.total_ms) for each, figures in results.items()}
    if way in (Way.TF_DATA, Way.DATA_LOADER):
        # Both are set against the queue, with as many threads as they have calls or workers.
        if not (count := setup.threads(way)):
            return t(
                "With no workers, DataLoader takes turns with the trainer, and the job takes {data_loader}.", **times
            )
        alike = measure(replace(setup, num_threads=count), Way.ONE_READER if way is Way.TF_DATA else Way.MANY_READERS)
        words = times | {"count": count, "queue": duration(alike.total_ms)}
        if way is Way.TF_DATA:
            return t(
                "With num_parallel_calls={count} the job takes {tf_data}; a queue with as many threads, {queue}.",
                **words,
            )
        return t(
            "With num_workers={count} the job takes {data_loader}; a queue with as many readers, {queue}.", **words
        )
    match way:
        case Way.PRELOADED:
            return t("Preloading gets the job done in {preloaded}; a queue takes {one_reader}.", **times)
        case Way.FEED_DICT:
            return t("With feed_dict the job takes {feed_dict}; with a queue, {one_reader}.", **times)
        case Way.ONE_READER if results[way].bottleneck not in (Bottleneck.TRAINER, Bottleneck.FILLING):
            idle = percent(results[way].idle_share)
            return t("Even with a queue, the trainer is idle {idle} of the time.", idle=idle)
        case Way.ONE_READER:
            return t("With a queue the job takes {one_reader}; with feed_dict, {feed_dict}.", **times)
        case Way.MANY_READERS:
            return t("With a reader per thread the job takes {many_readers}; with one reader, {one_reader}.", **times)
    return t("From small files the job takes {small_files}; from one large file, {one_reader}.", **times)


def verdict(way: Way, figures: Figures) -> str:
    """Name the bottleneck, and what would ease it."""
    match figures.bottleneck:
        case Bottleneck.TRAINER:
            return t("The bottleneck is the trainer, as it should be: it hardly ever waits for data.")
        case Bottleneck.PRELOADING:
            return t(
                "The bottleneck is the start: training waits {wait} for all {size} to load, and then never again.",
                wait=duration(figures.first_batch_ms),
                size=memory(figures.memory_bytes),
            )
        case Bottleneck.TAKING_TURNS:
            return t(
                "The bottleneck is taking turns: nothing loads while it trains, so it waits {idle} of the time.",
                idle=percent(figures.idle_share),
            )
        case Bottleneck.FILLING if way is Way.TF_DATA:
            return t(
                "The bottleneck is the start: it takes {wait} to fill the shuffle buffer and make a first batch.",
                wait=duration(figures.first_batch_ms),
            )
        case Bottleneck.FILLING if way is Way.DATA_LOADER:
            return t(
                "The bottleneck is the start: one worker takes {wait} to make the first batch by itself.",
                wait=duration(figures.first_batch_ms),
            )
        case Bottleneck.FILLING:
            return t(
                "The bottleneck is the start: it takes {wait} to gather min_after_dequeue records and a first batch.",
                wait=duration(figures.first_batch_ms),
            )
        case Bottleneck.NEW_EPOCHS:
            return t("The bottleneck is each new epoch: the workers load nothing for it until the last one has ended.")
        case Bottleneck.CAPACITY if not way.has_queue:
            return t(
                "The bottleneck is {setting}: too few batches are loaded ahead, so the trainer has to wait.",
                setting=way.model.room,
            )
        case Bottleneck.CAPACITY:
            return t("The bottleneck is capacity: the queue holds too few spare records, so the trainer has to wait.")
        case Bottleneck.UNEVEN:
            return t(
                "The bottleneck is uneven loading: it keeps up on average, but a slow read makes the trainer wait."
            )
        case Bottleneck.OPENING:
            return t("The bottleneck is opening files: the reader spends longer on that than on reading them.")
        case Bottleneck.READER:
            return t("The bottleneck is the reader: it serves one thread at a time, so more threads would only wait.")
        case Bottleneck.THREADS if not way.has_queue:
            return t(
                "The bottleneck is {setting}: there are too few to load as fast as the trainer trains.",
                setting=way.model.threads,
            )
        case Bottleneck.THREADS:
            return t("The bottleneck is the threads: there are too few to load as fast as the trainer trains.")
