"""Shards on Dask and under SLURM's variables give the rows of an unbroken run."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
OPTIONS = ["--only", "loop"]


def driver(binary, *words):
    script = [sys.executable, SCRIPTS / "scan_dask.py"]
    return [*script, "list.csv", "-o", "parts", "--trawl", binary, *words]


def unbroken(binary, *words):
    subprocess.run([binary, "scan", "list.csv", "-o", "whole.parquet", *OPTIONS, *words], check=True)
    return pq.read_table("whole.parquet")


def parts(folder):
    return pa.concat_tables(pq.read_table(path) for path in sorted(Path(folder).iterdir()))


def run(words):
    return subprocess.run(words, capture_output=True, text=True, timeout=300, check=False)


def test_a_local_cluster_by_default(binary, write_list):
    write_list(100)
    words = driver(binary, "--shards", "12", "--findings", "found", "--", *OPTIONS)
    done = run(words)
    assert done.returncode == 0 and "list.csv:2: unreadable" in done.stderr, done
    assert parts("parts").equals(unbroken(binary, "--findings", "all.parquet"))
    assert parts("found").equals(pq.read_table("all.parquet"))

    done = run([*words, "--only", "symmetry"])
    assert done.returncode == 1 and "other options" in done.stderr and "shards failed: 1, 2" in done.stderr
    done = run(driver(binary, "--shards", "5"))
    assert done.returncode == 1 and "other --shards" in done.stderr


def pause_a_scan_with_saved_work(worker):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        for scan in worker.children():
            with suppress(psutil.NoSuchProcess):
                scan.suspend()
                for word in scan.cmdline():
                    state = Path(word.removeprefix("--output=") + ".partial/state.json")
                    if (
                        word.startswith("--output=")
                        and state.exists()
                        and json.loads(state.read_text())["segments"] > 0
                    ):
                        return scan
                scan.resume()
        time.sleep(0.005)
    raise TimeoutError("no scan saved any work")


def wait_for_second_run(scan):
    """Until a worker runs the same command as the paused scan, and has opened its lock."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        for other in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                same = other != scan and other.cmdline() == scan.cmdline()
                if same and any(file.path.endswith("lock") for file in other.open_files()):
                    time.sleep(0.2)
                    return
        time.sleep(0.02)
    raise TimeoutError("the shard was not run again")


@pytest.mark.parametrize("killed", ["worker and scan", "worker", "scan"])
def test_a_kill_in_mid_run(binary, write_list, killed):
    write_list(6000)
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **loopback)
    with cluster, Client(cluster) as client:
        worker = psutil.Process(min(client.run(os.getpid).values()))
        words = [
            "--shards",
            "3",
            "--scheduler",
            cluster.scheduler_address,
            "--",
            *OPTIONS,
            "--checkpoint",
            "0.01",
        ]
        running = subprocess.Popen(driver(binary, *words), stderr=subprocess.PIPE, text=True)
        try:
            scan = pause_a_scan_with_saved_work(worker)
            if "worker" in killed:
                worker.kill()
            if "scan" in killed:
                scan.kill()
            else:
                # The scan outlives its worker, and the shard's second run has to wait for it.
                try:
                    wait_for_second_run(scan)
                finally:
                    scan.resume()
            _, messages = running.communicate(timeout=300)
        finally:
            running.kill()
    assert running.returncode == 0, messages
    assert ("resuming after" if "scan" in killed else "waiting for it to end") in messages
    assert parts("parts").equals(unbroken(binary))


def test_the_slurm_example(binary, write_list):
    write_list(30)

    def submit(task, count):
        variables = {"SLURM_ARRAY_TASK_ID": str(task), "SLURM_ARRAY_TASK_COUNT": str(count)}
        variables["PATH"] = f"{Path(binary).parent}{os.pathsep}{os.environ['PATH']}"
        words = [SCRIPTS / "scan.slurm", "my parts", "list.csv", "--findings", "found", *OPTIONS]
        return subprocess.run(words, env=variables, check=False).returncode

    # The first two are submitted again by themselves, and an array that is too large is refused.
    assert [submit(task, 11) for task in range(3, 12)] == [0] * 9
    assert [submit(1, 2), submit(2, 2), submit(1, 12)] == [0, 0, 1]
    assert parts("my parts").equals(unbroken(binary, "--findings", "all.parquet"))
    assert parts("found").equals(pq.read_table("all.parquet"))


def test_a_lost_scheduler_is_named(binary, write_list):
    write_list(6000)
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", **loopback)
    with cluster, Client(cluster) as client:
        worker = psutil.Process(min(client.run(os.getpid).values()))
        words = driver(binary, "--scheduler", cluster.scheduler_address, "--", *OPTIONS, "--checkpoint", "0")
        settings = {**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "5s"}
        running = subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=settings)
        scan = pause_a_scan_with_saved_work(worker)
    scan.kill()
    try:
        _, messages = running.communicate(timeout=120)
    finally:
        running.kill()
    assert running.returncode == 1 and "scan-dask: the scheduler was lost" in messages, messages
    assert "Traceback" not in messages
