"""The chain's code, and the same code with all that it needs to run."""

from pipeline_sim.core.listing import listing
from pipeline_sim.core.payload import Code
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops, program
from pipeline_sim.libraries.tf_data.engine.elements import Element, Label, Record, numbers
from pipeline_sim.libraries.tf_data.engine.simulation import ChainTrace
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

_DESCRIBED = 200
_HELPERS = """
def preprocess(*parts):
    stripped = tuple(tf.strings.strip(part) for part in parts)
    return stripped if len(parts) > 1 else stripped[0]

def tags(part):
    return np.array(tf.strings.strip(part).numpy(), dtype="S").astype(str).tolist()

def train(batch):
    print("train", tf.nest.map_structure(tags, batch))

def evaluate(batch):
    print("validation", tf.nest.map_structure(tags, batch))
"""
_MODEL = """
class Printer(tf.keras.Model):
    def train_step(self, batch):
        train(batch)
        return {}

    def test_step(self, batch):
        evaluate(batch)
        return {}

model = Printer()
model.compile(run_eagerly=True)
tf.keras.utils.disable_interactive_logging()
"""


def code(trace: ChainTrace, records: Records) -> Code:
    scenario = trace.scenario
    shown = listing(program.passages(scenario, records.file_format))
    # Of large data, only the start and what this run reads are described.
    read = {event.element.number for event in trace.events if isinstance(event.element, Record | Label)}
    numbers_read = sorted(read.union(range(min(scenario.total, _DESCRIBED))))
    scaffolding = (
        "import gzip\n" * bool(records.file_format.compression)
        + "import os\nimport tempfile\n\nimport numpy as np\nimport tensorflow as tf\n\n"
        + _stand_ins(scenario, records)
        + _HELPERS
        + "".join(dict.fromkeys(op.stand_ins(records, numbers_read) for op in scenario.every_op))
        + _MODEL * bool(scenario.steps_per_epoch)
    )
    prints = [
        f"{'validation' if loop.branch == 'validation' else 'train'} {_printed(element, scenario.zips, records)}"
        for loop in trace.loops
        for element in loop.elements
    ]
    return Code(shown.text, shown.lines, f"{scaffolding}\n{shown.text}", "\n".join(prints))


def _printed(element: Element, paired: bool, records: Records) -> object:
    def tags(nested: object) -> object:
        return records.tag(nested) if isinstance(nested, int) else [*map(tags, nested)]  # type: ignore[call-overload]

    return (tags(numbers(element)), tags(numbers(element, 1))) if paired else tags(numbers(element))


def _stand_ins(scenario: ChainScenario, records: Records) -> str:
    text = f"# {t('Stand-in data: each record is just its tag on the stage.')}\n{records.tags_code()}\n"
    sources = {type(scenario.chains[name][0]) for name in ("ops", "labels") if name in scenario.chains}
    if ops.FromTensorSlices in sources:
        text += "images = labels = tf.constant([tag for tags in FILES.values() for tag in tags], tf.string)\n"
    if sources == {ops.FromTensorSlices}:
        return text
    reader = records.file_format
    written = {
        "text": 'tag.encode() + b"\\n"',
        "fixed": f"tag.encode().ljust({records.record_bytes})",
        "tfrecord": "tag.encode()",
    }[records.reader]
    header = f'["header"] * {reader.header_lines} + ' * bool(reader.header_lines)
    return (
        f"{text}os.chdir(tempfile.mkdtemp())\npaths = label_paths = list(FILES)\nfor name in paths:\n"
        f"    with {reader.opened_to_write('name')} as file:\n"
        f"        for tag in {header}FILES[name]:\n            file.write({written})\n"
    )
