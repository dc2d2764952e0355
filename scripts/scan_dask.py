"""Run `trawl scan` in shards on a Dask cluster, into a folder that reads as one table.

Options after `--` go to `trawl scan`. Run the same command again to finish a scan that was stopped.

    scripts/scan-dask huge.txt -o parts -- --skip rank0
    scripts/scan-dask huge.txt -o parts --shards 500 --scheduler tcp://head-node:8786
"""

import argparse
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, as_completed

# How often a shard is run again after its process was killed. Dask itself does so for a lost worker.
RETRIES = 3

# The exit status of trawl after SIGTERM.
TERMINATED = 143


def positive(text: str) -> int:
    number = int(text)
    if number < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return number


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scan-dask", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="files or folders of puzzles")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="the folder of parts")
    add("--findings", type=Path, metavar="FOLDER", help="a folder for the parts of the findings")
    add("--shards", type=positive, default=32, metavar="N", help="how many parts (default: 32)")
    add("--threads", type=positive, default=1, metavar="N", help="threads for each shard (default: 1)")
    add("--trawl", metavar="PATH", help="the program (default: on PATH, or in target/release)")
    cluster = parser.add_mutually_exclusive_group().add_argument
    cluster("--scheduler", metavar="ADDRESS", help="a running cluster whose workers see the same files")
    cluster(
        "--workers", type=positive, metavar="N", help="size of the local cluster (default: the cores allowed)"
    )
    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:end])
    arguments.options = words[end + 1 :]
    if any(word.partition("=")[0] == "--findings" for word in arguments.options):
        parser.error("put --findings FOLDER before `--`, so that each shard gets a file of its own")
    for name in arguments.files:
        if not (Path(name).is_file() or Path(name).is_dir()):
            parser.error(f"{name} is not a file or a folder")
    built = Path(__file__).resolve().parent.parent / "target" / "release" / "trawl"
    names = [arguments.trawl] if arguments.trawl else ["trawl", str(built)]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        parser.error(f"cannot find {names[0]}: run `cargo build --release --locked`, or give --trawl")
    arguments.trawl = os.path.abspath(program)
    return arguments


def part(folder: Path, table: str, index: int, count: int) -> Path:
    """Padded, so that other programs list the parts in the order of their rows."""
    return folder / f"{table}-{index:0{len(str(count))}}-of-{count}.parquet"


def prepare(folder: Path, table: str, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.glob(f"{table}-*-of-*.parquet*"):
        if f"-of-{count}.parquet" not in path.name:
            sys.exit(f"scan-dask: {path} is from a scan with other --shards; use that number or a new folder")


def command(arguments: argparse.Namespace, index: int) -> list[str]:
    count = arguments.shards
    words = [
        arguments.trawl,
        "scan",
        "--resume",
        f"--shard={index}/{count}",
        f"--threads={arguments.threads}",
    ]
    words.append(f"--output={part(arguments.output, 'puzzles', index, count)}")
    if arguments.findings:
        words.append(f"--findings={part(arguments.findings, 'findings', index, count)}")
    return [*words, *arguments.options, "--", *arguments.files]


def run_shard(words: list[str], folder: str) -> tuple[int, str]:
    """Runs on a worker, and returns the exit status and the messages.

    It is safe to run twice, even at once: `--resume` waits for a scan that outlived its worker, goes on
    from one that was killed, and leaves a finished part alone.
    """
    done = subprocess.run(words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode < 0 or done.returncode == TERMINATED:
        raise ChildProcessError(f"trawl was killed by signal {abs(done.returncode) % 128}")
    return done.returncode, done.stderr.decode(errors="replace")


@contextmanager
def connect(arguments: argparse.Namespace) -> Iterator[Client]:
    if arguments.scheduler:
        # It logs a traceback for each try at a lost scheduler, which `scan` reports in a sentence.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with Client(arguments.scheduler) as client:
            yield client
        return
    workers = arguments.workers or max(1, CPU_COUNT // arguments.threads)
    # A worker only waits for its trawl, so one process with a thread for each is enough.
    cluster = LocalCluster(
        n_workers=1,
        threads_per_worker=workers,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster) as client:
        yield client


def scan(arguments: argparse.Namespace) -> list[int]:
    """Returns the shards that failed."""
    failed = []
    said = set()
    with connect(arguments) as client:
        shards = {
            client.submit(
                run_shard, command(arguments, index), os.getcwd(), pure=False, retries=RETRIES
            ): index
            for index in range(1, arguments.shards + 1)
        }
        for count, future in enumerate(as_completed(shards), 1):
            if future.cancelled():
                raise ConnectionError(
                    f"the scheduler was lost with {count - 1} of {len(shards)} shards ended; "
                    "once it runs again, the same command goes on from here"
                )
            error = future.exception()
            status, messages = (1, f"scan-dask: {error}") if error else future.result()
            # What is wrong with the input, every shard says.
            for line in messages.splitlines():
                if line not in said:
                    said.add(line)
                    print(line, file=sys.stderr)
            if status != 0:
                failed.append(shards[future])
            outcome = "failed" if status else "done"
            print(f"shard {shards[future]} {outcome} ({count} of {len(shards)})", flush=True)
    return sorted(failed)


def main() -> None:
    arguments = parse(sys.argv[1:])
    try:
        prepare(arguments.output, "puzzles", arguments.shards)
        if arguments.findings:
            prepare(arguments.findings, "findings", arguments.shards)
        failed = scan(arguments)
    except OSError as error:
        sys.exit(f"scan-dask: {error}")
    except KeyboardInterrupt:
        print("scan-dask: interrupted; the same command goes on from here", file=sys.stderr)
        sys.exit(130)
    if failed:
        sys.exit(f"scan-dask: these shards failed: {', '.join(map(str, failed))}")
    print(f"{arguments.output}: all {arguments.shards} parts are written")


if __name__ == "__main__":
    main()
