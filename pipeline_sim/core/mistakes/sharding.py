"""Mistakes in sharing data out among workers and ranks."""

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes.entry import TF_DATA, TORCH, Fix, Mistake, on_stage
from pipeline_sim.core.words import Text

_BY_RECORD = Fix(
    TORCH,
    Text("Split by record"),
    cost=Text("Every process then reads all the files, and keeps only its share."),
    name="records",
)

MISTAKES = (
    Mistake(
        "workers_duplicate",
        question=Text("Why does every record come once for each worker?"),
        title=Text("An IterableDataset isn't split"),
        cause=Text(
            "Each worker has its own copy of an IterableDataset, and runs the whole of __iter__. Unless __iter__ "
            "picks a share, every worker delivers every record."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Split by worker"),
                Text("In __iter__, ask get_worker_info() for this worker's id, and keep only its share."),
            ),
        ),
        findings=(Kind.DUPLICATES, Kind.COUNTED_TWICE),
        symptoms=("duplicates",),
        examples=(on_stage(TORCH, "unsplit"),),
        keywords=Text("num_workers, longer epoch"),
    ),
    Mistake(
        "ranks_duplicate",
        question=Text("Why don't more GPUs make an epoch shorter?"),
        title=Text("Every rank reads all the data"),
        cause=Text(
            "Each rank is a process of its own that runs the same code. Unless it is given a share, it goes "
            "through the whole dataset, so more ranks only repeat the work."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Use DistributedSampler"),
                Text("Lightning and Accelerate share out the data for you, so don't add one there."),
            ),
            Fix(TF_DATA, Text("Add shard"), Text("Put it before any shuffle.")),
        ),
        findings=(Kind.DUPLICATES, Kind.COUNTED_TWICE),
        symptoms=("duplicates",),
        examples=(on_stage(TORCH, "no_sampler"),),
        keywords=Text("DistributedSampler, same or identical batches on both GPUs"),
    ),
    Mistake(
        "stream_not_split_by_rank",
        question=Text("Why does every GPU get the same records from my stream?"),
        title=Text("A stream isn't split by rank"),
        cause=Text(
            "get_worker_info() only tells apart the workers of one rank. Every rank runs the same __iter__, so "
            "they all deliver the same records unless it looks at the rank too."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Split by rank and worker"),
                Text("DistributedSampler can't do it, because a stream has no indices."),
            ),
            _BY_RECORD,
        ),
        findings=(Kind.DUPLICATES,),
        symptoms=("duplicates",),
        examples=(on_stage(TORCH, "unsplit_ranks"),),
        keywords="IterableDataset",
    ),
    Mistake(
        "sharded_twice",
        question=Text("Do I need a DistributedSampler with Accelerate?"),
        title=Text("The data is shared out twice"),
        cause=Text(
            "Accelerate's prepare shares out a loader's batches among the ranks. A DistributedSampler has done that "
            "already, so each rank gets only a share of its share."
        ),
        fixes=(
            Fix(TORCH, Text("Leave the DistributedSampler out"), Text("Give the loader shuffle=True instead.")),
            Fix(
                TORCH,
                Text("Don't give this loader to prepare"),
                Text("Then call set_epoch, and move each batch to the device, yourself."),
                name="unprepared",
            ),
        ),
        findings=(Kind.LOST,),
        symptoms=("skipped",),
        examples=(on_stage(TORCH, "sharded_twice"),),
        keywords="Accelerate, prepare, DistributedSampler",
    ),
    Mistake(
        "shard_after_shuffle",
        question=Text("Should shard come before or after shuffle?"),
        title=Text("shard comes after shuffle"),
        cause=Text(
            "shard keeps every n-th record of whatever order it is given. Each worker has shuffled in its own "
            "way, so the shares overlap and leave gaps."
        ),
        fixes=(Fix(TF_DATA, Text("Shard before shuffle")),),
        findings=(Kind.DUPLICATES, Kind.LOST),
        symptoms=("duplicates", "skipped"),
        examples=(on_stage(TF_DATA, "shard_last"),),
    ),
    Mistake(
        "seeds_differ",
        question=Text("Should each rank's DistributedSampler get its own seed?"),
        title=Text("The ranks' samplers disagree"),
        cause=Text(
            "Each rank shuffles all the indices, and keeps its own part of that order. The parts only fit together "
            "if all ranks make the same order, and each knows its own rank."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Give every rank's sampler the same seed and epoch"),
                Text("Leave out rank and num_replicas, which it finds by itself."),
            ),
        ),
        findings=(Kind.DUPLICATES, Kind.LOST),
        symptoms=("skipped",),
    ),
    Mistake(
        "uneven_ranks",
        question=Text("Why does training on several GPUs hang at the end of an epoch?"),
        title=Text("One rank waits for another"),
        cause=Text(
            "Each step waits for the gradients of every rank. A rank with fewer batches leaves the loop early, "
            "and the others wait for it until they time out."
        ),
        fixes=(
            _BY_RECORD,
            Fix(
                TORCH,
                Text("Put the loop inside model.join()"),
                Text("With DistributedDataParallel, a rank that has finished then keeps answering the others."),
                name="join",
            ),
            Fix(
                TORCH,
                Text("Stop every rank at the smallest share"),
                cost=Text("The rest of the larger shares is left out."),
                name="cut",
            ),
        ),
        findings=(Kind.UNEVEN_RANKS,),
        messages=("Watchdog caught collective operation timeout",),
        symptoms=("hang",),
        examples=(on_stage(TORCH, "uneven"),),
        keywords=Text("NCCL timeout, distributed"),
    ),
    Mistake(
        "too_few_shards",
        question=Text("Why do some of my workers get no data?"),
        title=Text("Fewer files than workers"),
        cause=Text(
            "The data is shared out in whole files, which are also called shards. With fewer files than workers, "
            "some workers get none."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Use no more workers than files"),
                Text("Count the workers of all ranks together. Or write the data as more files."),
            ),
            _BY_RECORD,
            Fix(
                TF_DATA,
                Text("Set auto_shard_policy to DATA"),
                Text("Or write at least as many files as there are workers."),
            ),
        ),
        findings=(Kind.IDLE_WORKERS,),
        messages=("ValueError: No samples found in dataset; perhaps you have fewer shards than workers.",),
        examples=(on_stage(TORCH, "few_files"),),
        keywords=Text("idle, shards"),
    ),
    Mistake(
        "no_node_split",
        question=Text("Why does WebDataset ask for a nodesplitter?"),
        title=Text("WebDataset has no nodesplitter"),
        cause=Text(
            "By default, WebDataset shares its shards among workers but not among ranks. It stops, because every "
            "rank would read the same records."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Pass nodesplitter=wds.split_by_node"),
                Text("Give every rank equally many records, or one will wait for another."),
            ),
        ),
        messages=("ValueError: you need to add an explicit nodesplitter to your input pipeline",),
    ),
    Mistake(
        "sharded_by_record",
        question=Text("Does the warning about the AUTO sharding policy matter?"),
        title=Text("TensorFlow shards by record instead"),
        cause=Text(
            "TensorFlow found no files to share out, so each worker reads everything and keeps its own share. On "
            "one machine this warning is harmless, however many GPUs it has."
        ),
        fixes=(
            Fix(
                TF_DATA,
                Text("Nothing needs fixing on one machine"),
                Text(
                    "To silence the warning, set auto_shard_policy to DATA. On several machines, give every shuffle a "
                    "seed."
                ),
            ),
        ),
        messages=("AUTO sharding policy will apply DATA sharding policy as it failed to apply FILE sharding policy",),
        harmless=True,
    ),
)
