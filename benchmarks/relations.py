"""Learns each relational problem in a folder, and scores the printed program in a plain `swipl`.

    python benchmarks/relations.py DATA [NAME...]

DATA has a folder for each problem, in Popper's layout or Aleph's, with other examples in `test.pl`.
The peers' figures were recorded in another run, so the ratios of speed are not side by side.
"""

import compileall
import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import INDUCE, ROOT

# The CPU seconds of the faster of Popper 5.0.0 and Aleph, among those that solve the problem.
PEER_SECONDS = {
    "trains2": 0.4,
    "trains3": 1.4,
    "zendo1": 1.5,
    "zendo2": 1.5,
    "imdb3": 4.1,
    "krk": 0.8,
    "iggp-rps-next-score": 1.1,
    "iggp-buttons-next": 2.8,
    "iggp-coins-next-cell": 1.9,
    "iggp-minimal-decay-next-value": 0.2,
    "list-length": 1.4,
    "list-total": 4.2,
    "list-last": 1.1,
    "list-reverse": 31,
    "list-drop_k": 1.0,
    "list-drop_last": 11,
    "list-duplicate": 43,
    "noisy-zendo2-10": 2.1,
    "noisy-alzheimer_amine": 6.8,
    "noisy-alzheimer_toxic": 7.2,
    "mutagenesis": 2.2,
}
NOISY = {"noisy-zendo2-10", "noisy-alzheimer_amine", "noisy-alzheimer_toxic", "mutagenesis"}
SCORE = """
holds(Atom) :- catch(call_with_inference_limit(Atom, 1000000, R), _, fail), !,
               R \\== inference_limit_exceeded.
right(pos(Atom)) :- holds(Atom).
right(neg(Atom)) :- \\+ holds(Atom).
score(File) :-
    read_file_to_terms(File, Examples, []),
    aggregate_all(count, ( member(Example, Examples), right(Example) ), Right),
    length(Examples, All),
    Share is 100 * Right / All,
    print(Share).
"""


def cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def learn(folder):
    """Return what `induce learn --json` prints, and the CPU seconds of its process."""
    start, path = cpu(), next(folder.glob("*.b"), folder)
    done = subprocess.run([*INDUCE, "learn", path, "--json"], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{folder.name}: status {done.returncode}\n{done.stderr}")
    return json.loads(done.stdout), cpu() - start


def score(folder, result):
    """Return a program's accuracy in percent, and its literals with the heads."""
    examples = next(path for name in ("test.pl", "exs.pl") if (path := folder / name).exists())
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "program.pl")
        program.write_text("\n".join([*result["directives"], *result["clauses"], SCORE]))
        command = ["swipl", "-q", "-g", f"score('{examples}')", "-t", "halt"]
        done = subprocess.run([*command, folder / "bk.pl", program], capture_output=True, text=True)
    flat = [re.sub(r"\((?:[^()]|\([^()]*\))*\)", "", clause) for clause in result["clauses"]]
    return float(done.stdout), sum(1 + text.count(":-") + text.count(",") for text in flat)


def main(data, *names):
    compileall.compile_dir(ROOT / "engine", quiet=1)  # as an installation does
    ratios, noisy = [], []
    for folder in sorted(Path(data).iterdir()):
        if names and not any(name in folder.name for name in names):
            continue
        result, seconds = learn(folder)
        accuracy, literals = score(folder, result)
        line = f"{folder.name:30} {accuracy:5.1f}% {literals:3} literals {seconds:5.2f} s"
        if peer := PEER_SECONDS.get(folder.name):
            ratios.append(peer / seconds)
            line += f" {ratios[-1]:5.1f} x the speed" + " (too slow)" * (
                seconds > max(1, 1.5 * peer)
            )
        if folder.name in NOISY:
            noisy.append((accuracy, literals))
        print(line + " (shortest)" * result["shortest"], flush=True)
    if noisy:
        accuracies, literals = zip(*noisy, strict=True)
        print(
            f"noisy: {statistics.mean(accuracies):.1f}% with {sum(literals)} literals;"
            " target: 81.8% with at most 110"
        )
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"geometric mean: {mean:.2f} x the speed, not side by side; target: 3 x")


if __name__ == "__main__":
    main(*sys.argv[1:])
