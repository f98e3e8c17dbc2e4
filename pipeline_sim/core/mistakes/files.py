"""Mistakes in finding and reading records, and slow reading."""

from pipeline_sim.core.mistakes.entry import ANY, QUEUES, TF_DATA, TORCH, Fix, Mistake, on_stage
from pipeline_sim.core.words import Text

MISTAKES = (
    Mistake(
        "missing_file",
        question=Text("Why does training start, and then fail to find a file?"),
        title=Text("A file is missing"),
        cause=Text(
            "A file is opened only when its turn comes. So a wrong name goes unnoticed at first, and some batches "
            "may arrive before the error."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Correct the file name"),
                Text(
                    "Check the path from the folder where the script runs, and look for a line break at the end of the "
                    "name."
                ),
            ),
        ),
        messages=("NotFoundError: val.tfrecord; No such file or directory",),
        symptoms=("closed",),
        examples=(on_stage(QUEUES, "missing_file"),),
    ),
    Mistake(
        "no_files",
        question=Text("Why is my dataset empty?"),
        title=Text("No files are found"),
        cause=Text(
            "The folder or pattern gave no files, or a filter let none through. That often shows only later, when "
            "something tries to draw from the empty list."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Correct the pattern"),
                Text("Print the list of files just before it is used. Check the folder, the extension and its case."),
            ),
        ),
        messages=("ValueError: num_samples should be a positive integer value, but got num_samples=0",),
        symptoms=("closed",),
        examples=(on_stage(QUEUES, "empty_list"),),
    ),
    Mistake(
        "compressed_or_damaged",
        question=Text("Why is my TFRecord file called corrupted?"),
        title=Text("A file is damaged or compressed"),
        cause=Text(
            "The bytes are not what the reader expects. If it fails at the very start, the file is compressed in "
            "another way or is no TFRecord. If it fails later, the file is damaged or cut short."
        ),
        fixes=(
            Fix(ANY, Text("Write the file again"), Text("Close the writer at the end, or download the file again.")),
            Fix(
                ANY,
                Text("Read it with the compression that it was written with"),
                Text("TFRecordDataset takes that as compression_type, and TFRecordReader as options."),
                name="compression",
            ),
        ),
        messages=("DataLossError: corrupted record at 0",),
        symptoms=("closed",),
        examples=(on_stage(QUEUES, "damaged"),),
    ),
    Mistake(
        "undecodable",
        question=Text("Why does it always stop at the same record?"),
        title=Text("A record can't be decoded"),
        cause=Text(
            "One record isn't what the parser was told to expect. It may be a header line, a blank line, a record "
            "that lacks a feature, or a file that is no picture."
        ),
        fixes=(Fix(ANY, Text("Print that record, and compare it with the parser")),),
        messages=("InvalidArgumentError: Unknown image file format.",),
    ),
    Mistake(
        "pandas_index",
        question=Text("Why does my dataset raise KeyError with a number?"),
        title=Text("pandas looks up labels, not positions"),
        cause=Text(
            "DataLoader asks for positions, counted from 0, but loc and plain brackets look up labels. After a "
            "split or a filter, the rows keep their old labels, so some numbers are missing."
        ),
        fixes=(Fix(TORCH, Text("Use iloc in __getitem__"), Text("Or call reset_index(drop=True) after the split.")),),
        keywords="DataFrame",
    ),
    Mistake(
        "filling_buffer",
        question=Text("Why does the first batch take so long?"),
        title=Text("A large shuffle buffer is filling"),
        cause=Text(
            "No record comes out of a shuffle buffer until it is full. Nothing is broken, but until then the CPU "
            "is busy and memory grows."
        ),
        fixes=(
            Fix(
                TF_DATA,
                Text("Shuffle before the map that decodes"),
                Text("Or lower buffer_size, and shuffle the file names too."),
            ),
            Fix(
                QUEUES,
                Text("Wait, or lower min_after_dequeue"),
                Text("Shuffle the file names too, and use several readers."),
            ),
        ),
        messages=("Filling up shuffle buffer (this may take a while)",),
        symptoms=("hang",),
        examples=(
            on_stage(TF_DATA, files="40,40", ops="files().shuffle(60,seed=1).batch(4)", epochs="1"),
            on_stage(QUEUES, files="39,39", capacity="70", min_after_dequeue="60", schedule="eager", num_epochs="1"),
        ),
        keywords=Text("slow start, minutes, out of memory, RAM"),
    ),
    Mistake(
        "partial_cache",
        question=Text("Why is my cache thrown away?"),
        title=Text("The cache was only partly read"),
        cause=Text(
            "A cache is kept only after a whole pass over the data. This pass stopped early, so the next one "
            "reads the data again."
        ),
        fixes=(
            Fix(
                TF_DATA,
                Text("Put take before cache"),
                Text("If you only looked at one batch, the warning is harmless."),
            ),
        ),
        messages=("The calling iterator did not fully read the dataset being cached.",),
        examples=(on_stage(TF_DATA, ops="files().cache().take(6).batch(3)"),),
    ),
)
