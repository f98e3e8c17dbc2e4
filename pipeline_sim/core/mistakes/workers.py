"""Mistakes that come of a DataLoader's workers being processes of their own."""

from pipeline_sim.core.mistakes.entry import TORCH, Fix, Mistake
from pipeline_sim.core.words import Text

MISTAKES = (
    Mistake(
        "no_main_guard",
        question=Text("Why do workers crash on Windows or a Mac, but not on Linux?"),
        title=Text("The script has no __main__ guard"),
        cause=Text(
            "On Windows and macOS, and everywhere from Python 3.14, a new worker imports your script. If the "
            "training loop is at the top level, the worker runs it too, and fails when it starts workers of its "
            "own."
        ),
        fixes=(Fix(TORCH, Text("Put the loop under if __name__ == '__main__'")),),
        messages=("RuntimeError: An attempt has been made to start a new process before the",),
        keywords="num_workers, spawn, freeze_support",
    ),
    Mistake(
        "not_picklable",
        question=Text("Why can't my dataset be pickled?"),
        title=Text("Something can't be sent to a worker"),
        cause=Text(
            "A worker that starts afresh is sent the dataset and collate_fn by pickle. That fails for a lambda, "
            "an open file, and whatever is defined inside a function or a notebook."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Define it at the top level of a .py file"),
                Text(
                    "Use def instead of lambda, and open files in __getitem__. With num_workers=0, nothing is pickled."
                ),
            ),
        ),
        keywords="lambda, Jupyter, Windows, spawn",
    ),
    Mistake(
        "worker_killed",
        question=Text("Why did a worker exit unexpectedly?"),
        title=Text("A DataLoader's worker died"),
        cause=Text(
            "The main process only knows that a worker is gone, so look further up the log for the reason. "
            "“Killed” usually means that memory ran out, and “Bus error” that shared memory did."
        ),
        fixes=(
            Fix(TORCH, Text("Run with num_workers=0, to see a hidden error")),
            Fix(
                TORCH,
                Text("If memory ran out, lower num_workers or prefetch_factor"),
                Text("In Docker, raise --shm-size."),
                name="memory",
            ),
        ),
        messages=("RuntimeError: DataLoader worker (pid 41) is killed by signal: Killed.",),
        keywords=Text("crash, out of memory, RAM"),
    ),
    Mistake(
        "too_many_workers",
        question=Text("How many workers should I use?"),
        title=Text("There are more workers than cores"),
        cause=Text(
            "Workers that decode pictures each need a core. Any more only take memory, unless they spend their "
            "time waiting for a disk or a network."
        ),
        fixes=(Fix(TORCH, Text("Lower num_workers to the number of cores")),),
        messages=("This DataLoader will create 8 worker processes in total. Our suggested max in current system is 2",),
        keywords=Text("num_workers, slow, faster"),
    ),
    Mistake(
        "dataset_raised",
        question=Text("Why does my loop fail inside DataLoader?"),
        title=Text("The dataset's own code failed"),
        cause=Text(
            "DataLoader only passes on an error from __getitem__, and the last lines of the traceback say where it "
            "began. If some batches came first, one record probably differs from the rest."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Find the record that fails"),
                Text("With no loader, ask for dataset[i] for every i below len(dataset)."),
            ),
        ),
    ),
    Mistake(
        "needs_workers",
        question=Text("Why does DataLoader fail with num_workers=0?"),
        title=Text("A setting needs workers"),
        cause=Text(
            "prefetch_factor and persistent_workers say what workers do, so they are refused if there are none."
        ),
        fixes=(Fix(TORCH, Text("Leave both settings out, or raise num_workers")),),
        messages=("ValueError: persistent_workers option needs num_workers > 0",),
    ),
    Mistake(
        "cuda_in_dataset",
        question=Text("Why can't my dataset use the GPU?"),
        title=Text("Records are put on the GPU while they are loaded"),
        cause=Text(
            "A forked worker can't use the GPU once the main process has, and pin_memory takes only tensors that "
            "are on the CPU."
        ),
        fixes=(Fix(TORCH, Text("Keep the dataset on the CPU, and move each batch in the loop")),),
        messages=("RuntimeError: cannot pin 'torch.cuda.FloatTensor' only dense CPU tensors can be pinned",),
        keywords="CUDA, fork",
    ),
    Mistake(
        "too_many_open_files",
        question=Text("Why do workers run out of open files?"),
        title=Text("Too many batches are held in shared memory"),
        cause=Text(
            "Each tensor from a worker holds a file open for as long as it is kept. A list of batches or labels, "
            "or a batch of many small tensors, can use up all the files that a process may open."
        ),
        fixes=(
            Fix(TORCH, Text("Keep a clone() of a tensor, not the tensor"), Text("Or raise the limit with ulimit -n.")),
        ),
        messages=("RuntimeError: received 0 items of ancdata",),
    ),
)
