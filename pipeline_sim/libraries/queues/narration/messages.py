"""TensorFlow's own messages, which are never translated."""

from pipeline_sim.core.file_format import HEADER_BYTES
from pipeline_sim.core.records import Records
from pipeline_sim.libraries.queues.engine import failures
from pipeline_sim.libraries.queues.scenario import QueueScenario


def message(failure: failures.Failure, scenario: QueueScenario, records: Records) -> str:
    match failure:
        case failures.OutOfRange(requested, size):
            kind, op = ("RandomShuffleQueue", "random_shuffle") if scenario.shuffles_records else ("FIFOQueue", "fifo")
            return (
                f"{kind} '_1_{scenario.batching}/{op}_queue' is closed and has insufficient elements "
                f"(requested {requested}, current size {size})"
            )
        case failures.MissingFile(file):
            return f"{records.names[file]}; No such file or directory"
        case failures.DamagedRecord(record):
            return f"corrupted record at {records.example(record).position + HEADER_BYTES}"
        case failures.Uninitialized():
            return f"Attempting to use uninitialized value {local_variables(scenario)[0]}"
        case failures.NoFiles():
            return "assertion failed: [string_input_producer requires a non-null input tensor]"
    return "Enqueue operation was cancelled"


def local_variables(scenario: QueueScenario) -> list[str]:
    """Return the producer's local variables. Uninitialized, they race to fail, and the first nearly always wins."""
    scope = "input_producer/input_producer" if scenario.producer == "slice_input_producer" else "input_producer"
    counter = [f"{scope}/limit_epochs/epochs"] if scenario.num_epochs else []
    pattern = ["matching_filenames"] if scenario.empty_file_list else []
    return counter + pattern if scenario.shuffle else pattern + counter
