"""What the ways are called, and the sentences that give the answer."""

from collections.abc import Mapping

from pipeline_sim.feeding import Bottleneck, Figures, Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.ui.units import duration, memory, percent
from pipeline_sim.words import Text, t

NAMES = {
    Way.PRELOADED: Text("Preloaded in memory"),
    Way.FEED_DICT: Text("Placeholder and feed_dict"),
    Way.ONE_READER: Text("Queue, one reader"),
    Way.MANY_READERS: Text("Queue, a reader per thread"),
    Way.SMALL_FILES: Text("Queue, many small files"),
}
MOMENTS = {
    Moment.FIRST_BATCH: Text("First batch"),
    Moment.MID_RUN: Text("Mid-run"),
    Moment.LONGEST_WAIT: Text("Longest wait"),
}


def summary(way: Way) -> str:
    """Say in a few words how a way works."""
    return {
        Way.PRELOADED: t("Load everything, then train"),
        Way.FEED_DICT: t("One thread loads, then trains"),
        Way.ONE_READER: t("All records in one TFRecord"),
        Way.MANY_READERS: t("A TFRecord for each reader"),
        Way.SMALL_FILES: t("One reader, a file per record"),
    }[way]


def headline(way: Way, results: Mapping[Way, Figures]) -> str:
    """Set a way's time against that of the way it is best compared with."""
    times = {each.value: duration(figures.total_ms) for each, figures in results.items()}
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
        case Way.SMALL_FILES:
            return t("From small files the job takes {small_files}; from one TFRecord, {one_reader}.", **times)


def verdict(figures: Figures) -> str:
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
                "The bottleneck is taking turns: nothing loads during a step, so the trainer idles {idle} of the time.",
                idle=percent(figures.idle_share),
            )
        case Bottleneck.FILLING:
            return t(
                "The bottleneck is the start: it takes {wait} to gather min_after_dequeue records and a first batch.",
                wait=duration(figures.first_batch_ms),
            )
        case Bottleneck.CAPACITY:
            return t("The bottleneck is capacity: the queue has too little room to save up, so the trainer runs short.")
        case Bottleneck.UNEVEN:
            return t("The bottleneck is uneven loading: it is fast enough on average, but not in its slow spells.")
        case Bottleneck.OPENING:
            return t("The bottleneck is opening files: the reader spends longer on that than on reading them.")
        case Bottleneck.READER:
            return t("The bottleneck is the reader: it serves one thread at a time, so more threads would only wait.")
        case Bottleneck.THREADS:
            return t("The bottleneck is the threads: there are too few to load as fast as the trainer trains.")
