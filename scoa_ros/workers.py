"""Long jobs spread over the cores."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import cv2
from threadpoolctl import threadpool_limits

_MOST = 6
"""One that holds the detector takes 1.5 GB."""


@contextmanager
def workers() -> Iterator[ProcessPoolExecutor]:
    """One for each core, with one thread each, so that no result depends on their number."""
    count = min(len(os.sched_getaffinity(0)), _MOST)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _one_thread)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _one_thread() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # For torch, which is imported later.
    cv2.setNumThreads(1)
    threadpool_limits(1)
