"""`induce.compare`: plans the trials, and runs them here, on joblib or on a Dask cluster."""

import signal
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from numbers import Integral
from typing import Any

from induce import limits
from induce.comparison.adapters import adapter_for
from induce.comparison.comparison import Comparison
from induce.comparison.trials import Trial, run_trials
from induce.errors import InduceError, LimitError
from induce.extras import needing
from induce.learners.validation import curve_sizes, splits
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.progress import progress
from induce.registry import CLAUSES, DEFAULT

USUAL = (DEFAULT, "find-s", "rules", "rote")
FOLDS = 10
_CONNECT_SECONDS = 10


def compare(
    problem: Problem,
    learners: str | Iterable[Any] | Mapping[str, Any] | None = None,
    *,
    folds: int | None = None,
    repeats: int = 1,
    seed: int = 0,
    curve: bool | Iterable[int] = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Comparison:
    """Cross-validate learners on the same folds.

    A learner is a name, such as `"rules"`, `"tree"` or `"version-space:tolerate=1"`, or a
    scikit-learn classifier; a mapping gives each a title. `curve` adds learning curves, at the
    given numbers of examples or at ten of its own. `jobs` is a number of processes, -1 for one on
    each core, and `scheduler` the address of a Dask cluster. Neither changes any score but time.
    """
    if not isinstance(problem, Problem):
        raise InduceError("`compare` takes a problem", help="make one with `load` or `from_data`")
    count = len(problem.labels)
    if count < 2:
        raise InduceError("a comparison needs at least two examples")
    folds = _whole("the number of folds", min(FOLDS, count) if folds is None else folds, 2, count)
    repeats, seed = (
        _whole("the number of repeats", repeats, 1),
        _whole("the seed", seed, 0, 2**32 - 1),
    )
    jobs = -1 if jobs == -1 else _whole("the number of jobs", jobs, 1, limits.JOBS)
    most = count - -(-count // folds)  # what the smallest training fold holds
    wanted = curve_sizes(most) * curve if isinstance(curve, bool) else curve
    if not isinstance(wanted, Iterable):
        raise InduceError(f"`curve` is True or a list of sizes, not `{curve}`")
    sizes = sorted({_whole("a size on the curve", size, 1, most) for size in wanted})
    adapters = {
        title: adapter_for(learner) for title, learner in _titled(problem, learners).items()
    }
    for each in adapters.values():
        each.check(problem)
    total = folds * repeats * len(adapters) * (1 + len(sizes))
    if total > limits.TRIALS:
        raise LimitError(f"this would take {total:,} fits, and the limit is {limits.TRIALS:,}")
    tasks = (
        (problem, title, each, split, sizes, seed)
        for split in splits(problem, folds, repeats, seed)
        for title, each in adapters.items()
    )
    trials: list[Trial] = []
    with ExitStack() as stack, progress("fits", total) as advance:
        for some in _finished(tasks, jobs, scheduler, stack):
            trials += some
            advance(len(some))
    return Comparison(problem, folds, repeats, seed, trials)


def _finished(
    tasks: Iterator[tuple[Any, ...]], jobs: int, scheduler: str | None, stack: ExitStack
) -> Iterable[Sequence[Trial]]:
    if jobs == 1 and scheduler is None:
        return (run_trials(*task) for task in tasks)
    with needing("sklearn" if scheduler is None else "dask", "working in parallel"):
        import joblib
    if scheduler is not None:
        stack.enter_context(_client(scheduler))
        stack.enter_context(joblib.parallel_config("dask"))
    parallel = joblib.Parallel(jobs if scheduler is None else -1, return_as="generator")
    calls = (joblib.delayed(run_trials)(*task) for task in tasks)
    with _ctrl_c_blocked():
        found: Generator[Sequence[Trial]] = parallel(calls)
        stack.push(partial(_abort, found))
    return found


def _abort(results: Generator[Any], _: object, error: BaseException | None, __: object) -> None:
    """Hand joblib an error that arose outside its generator, so that it stops its workers."""
    if error is not None:
        with suppress(type(error)):
            results.throw(error)


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Hold Ctrl-C back meanwhile. Processes that are started now inherit that for good.

    A terminal signals every process of a job. This one then ends its workers, where each would
    otherwise print a traceback if it was still starting.
    """
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # which unblocks the signal, if it is left for later
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _client(address: str) -> Any:
    with needing("dask", "a Dask cluster"):
        import distributed
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InduceError(f"no Dask scheduler answers at `{address}`", note=str(error)) from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InduceError(f"the Dask scheduler at `{address}` has no workers") from None
    return client


def _titled(problem: Problem, learners: Any) -> dict[str, Any]:
    if learners is None:
        learners = [CLAUSES] if isinstance(problem, RelationalProblem) else USUAL
    if isinstance(learners, str):
        learners = [name.strip() for name in learners.split(",") if name.strip()]
    if hasattr(learners, "fit") or not isinstance(learners, Iterable):
        learners = [learners]
    if not isinstance(learners, Mapping):
        given = list(learners)
        learners = {" ".join(str(learner).split()): learner for learner in given}
        if len(learners) < len(given):
            raise InduceError("a learner is named twice")
    if not learners:
        raise InduceError("there are no learners to compare")
    return {str(title): learner for title, learner in learners.items()}


def _whole(what: str, value: Any, least: int, most: int | None = None) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= (most or int(value)):
        span = f"of {least} or more" if most is None else f"from {least} to {most:,}"
        raise InduceError(f"{what} is a whole number {span}, not `{value}`")
    return int(value)
