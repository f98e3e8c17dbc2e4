"""Mistakes with TensorFlow 1's queues and sessions."""

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes.entry import ANY, QUEUES, Fix, Mistake, on_stage
from pipeline_sim.core.words import Text

MISTAKES = (
    Mistake(
        "no_runners",
        question=Text("Why does sess.run hang with no message?"),
        title=Text("The queue runners never start"),
        cause=Text(
            "Background threads fill the queues, and nothing has started them. So the first sess.run waits for a "
            "batch that never comes, with no CPU use."
        ),
        fixes=(Fix(QUEUES, Text("Call start_queue_runners"), Text("Do it after the whole pipeline is built.")),),
        findings=(Kind.NOTHING,),
        symptoms=("hang",),
        examples=(on_stage(QUEUES, "no_runners"),),
    ),
    Mistake(
        "no_initializer",
        question=Text("Why does nothing arrive once I set num_epochs?"),
        title=Text("Local variables aren't initialized"),
        cause=Text(
            "num_epochs and match_filenames_once each keep a local variable. The global initializer leaves those "
            "out, so the first thread to use one fails."
        ),
        fixes=(Fix(QUEUES, Text("Run local_variables_initializer"), Text("Do it before start_queue_runners.")),),
        findings=(Kind.NOTHING,),
        messages=("FailedPreconditionError: Could not find variable input_producer/limit_epochs/epochs",),
        symptoms=("closed",),
        examples=(on_stage(QUEUES, "no_initializer"),),
    ),
    Mistake(
        "no_coordinator",
        question=Text("Why does it hang after “Exception in QueueRunner”?"),
        title=Text("A thread dies, with no Coordinator"),
        cause=Text(
            "A background thread failed, and only logged its error. With no Coordinator its queue stays open, so "
            "the trainer waits for ever."
        ),
        fixes=(Fix(QUEUES, Text("Add a Coordinator"), Text("Then mend the error that it raises.")),),
        messages=("ERROR:tensorflow:Exception in QueueRunner",),
        symptoms=("hang",),
        examples=(on_stage(QUEUES, "no_coordinator"),),
    ),
    Mistake(
        "no_join",
        question=Text("Why does my program end early, with no error?"),
        title=Text("coord.join is left out"),
        cause=Text(
            "The Coordinator keeps a thread's error until coord.join raises it. Without that call, a failure "
            "looks like the normal end of the data."
        ),
        fixes=(
            Fix(
                QUEUES,
                Text("Call coord.join"),
                Text("Call coord.request_stop first, and do both before the session closes."),
            ),
        ),
        messages=("Skipping cancelled enqueue attempt with queue not closed",),
        symptoms=("closed",),
        examples=(on_stage(QUEUES, "no_join"),),
    ),
    Mistake(
        "join_hangs",
        question=Text("Why does coord.join never return?"),
        title=Text("The threads are never told to stop"),
        cause=Text(
            "With endless epochs, the threads never end by themselves. Nor does one that waits on a queue that "
            "nobody closes."
        ),
        fixes=(
            Fix(
                QUEUES,
                Text("Call coord.request_stop before coord.join"),
                Text("Close a queue of your own with cancel_pending_enqueues=True."),
            ),
        ),
        messages=("RuntimeError: Coordinator stopped with threads still running",),
        symptoms=("hang",),
    ),
    Mistake(
        "empty_files",
        question=Text("Why does the queue close before the first batch?"),
        title=Text("The files hold no records"),
        cause=Text(
            "The reader reaches the end of every file without finding a record. That looks like a normal end, so "
            "coord.join raises nothing."
        ),
        fixes=(
            Fix(
                QUEUES,
                Text("Put records in the files"),
                Text("A binary file that is shorter than record_bytes counts as empty."),
            ),
        ),
        findings=(Kind.NOTHING,),
        symptoms=("closed",),
        examples=(on_stage(QUEUES, "empty_files", num_epochs="1"),),
    ),
    Mistake(
        "spinning",
        question=Text("Why is one core busy while no batch comes?"),
        title=Text("Empty files, and endless epochs"),
        cause=Text(
            "The reader finds no record in a file, and asks for the next name. With endless epochs there always "
            "is one, so it goes round for ever."
        ),
        fixes=(
            Fix(
                QUEUES,
                Text("Put records in the files"),
                Text("A binary file that is shorter than record_bytes counts as empty."),
            ),
        ),
        findings=(Kind.NOTHING,),
        symptoms=("hang",),
        examples=(on_stage(QUEUES, "empty_files"),),
    ),
    Mistake(
        "two_fetches",
        question=Text("Why does each picture have another picture's label?"),
        title=Text("Labels are fetched apart"),
        cause=Text(
            "Each sess.run or eval() takes a new batch from the queue. Fetched in two calls, the pictures come "
            "from one batch and the labels from the next."
        ),
        fixes=(Fix(QUEUES, Text("Fetch both in one call")),),
        findings=(Kind.MISLABELLED,),
        symptoms=("labels",),
        examples=(on_stage(QUEUES, "two_fetches"),),
        keywords="sess.run, eval",
    ),
    Mistake(
        "extra_fetch",
        question=Text("Why does an epoch end after half the steps?"),
        title=Text("An extra fetch takes batches"),
        cause=Text(
            "Each sess.run or eval() takes a new batch from the queue. A second call in the loop, often for a "
            "summary, uses up every other batch."
        ),
        fixes=(Fix(QUEUES, Text("Remove the extra fetch"), Text("Fetch everything in one call.")),),
        findings=(Kind.LOST,),
        symptoms=("skipped",),
        examples=(on_stage(QUEUES, "extra_fetch"),),
    ),
    Mistake(
        "capacity_too_small",
        question=Text("How do capacity and min_after_dequeue go together?"),
        title=Text("capacity is not above min_after_dequeue"),
        cause=Text(
            "A record can be drawn only while the queue holds more than min_after_dequeue. This queue is too "
            "small ever to hold that many."
        ),
        fixes=(Fix(QUEUES, Text("Make capacity min_after_dequeue plus a few batches")),),
        messages=("ValueError: capacity 4 must be bigger than min_after_dequeue 4.",),
    ),
    Mistake(
        "undefined_shapes",
        question=Text("Why must all shapes be fully defined?"),
        title=Text("A record's shape isn't known in advance"),
        cause=Text(
            "Decoders and Python functions give tensors whose shape is known only when they run. A queue or a "
            "model needs it while the graph is being built."
        ),
        fixes=(Fix(ANY, Text("Call set_shape or reshape right after decoding")),),
        messages=("ValueError: All shapes must be fully defined",),
    ),
    Mistake(
        "old_api",
        question=Text("Why doesn't this tutorial's code run on my TensorFlow?"),
        title=Text("TensorFlow 1's code is run on TensorFlow 2"),
        cause=Text(
            "TensorFlow 2 keeps sessions and queues in tf.compat.v1, where they need graph mode. Some other "
            "parts, such as tf.layers and tf.contrib, no longer work even there."
        ),
        fixes=(
            Fix(ANY, Text("Import tensorflow.compat.v1 as tf, and call tf.disable_v2_behavior()"), name="compat"),
            Fix(
                ANY,
                Text("Replace tf.layers with tf.keras.layers"),
                Text("For example, tf.layers.dense(x, 10) becomes tf.keras.layers.Dense(10)(x)."),
                name="layers",
            ),
            Fix(
                ANY,
                Text("Replace tensorflow.examples with tf.keras.datasets"),
                Text("mnist.load_data() gives plain arrays, with pixels from 0 to 255 and no next_batch."),
                name="examples",
            ),
            Fix(
                ANY,
                Text("Rewrite what uses tf.contrib"),
                Text("It is gone altogether, even from tf.compat.v1."),
                name="contrib",
            ),
        ),
        messages=("AttributeError: module 'tensorflow' has no attribute 'Session'",),
        symptoms=("other",),
    ),
)
