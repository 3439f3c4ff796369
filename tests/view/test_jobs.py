"""Long work: pausing, resuming and cancelling."""

import gc
import threading
from functools import partial

import builder
import numpy as np
import pytest
from trees import plain_tree

from fbx_raw import dumps, load, loads
from fbx_raw.progress import checkpoint
from fbx_raw.scene.editing.copying import duplicate_node
from fbx_raw.tree.loading.collector import collector_paused
from fbx_raw.view.jobs import Deferred, Job, Jobs


@pytest.fixture
def large(write, tmp_path):
    many = builder.block("Many", *[builder.leaf("Version", "I", number) for number in range(1500)])
    path = tmp_path / "large.fbx"
    path.write_bytes(write([many, builder.leaf("Vertices", "d", np.random.default_rng(1).random(70_000))]))
    return path


def steps_of(work):
    job, steps = Job("", work), 0
    while not job.is_over:
        job.advance(0)
        steps += 1
    assert job.error is None
    return job.result, steps


def test_work_in_steps_gives_the_same_result(large):
    tree, steps = steps_of(lambda: plain_tree(load(large)))
    assert tree == plain_tree(load(large)) and steps > 8


def test_cancelling_at_any_checkpoint_leaves_document_and_file_alone(large):
    def work(document):
        with document.edit("Both"):
            duplicate_node(document.find("Many"))
            document.find("Vertices").values[0] = document.find("Vertices").values[0][::-1][:2000]
            document.save()

    original = large.read_bytes()
    _, steps = steps_of(partial(work, load(large)))
    large.write_bytes(original)
    large.with_name("large.fbx~").unlink()
    for stop in range(0, steps, steps // 8):
        document = load(large)
        job = Job("", partial(work, document))
        for _ in range(stop):
            job.advance(0)
        job.cancel()
        assert job.is_over and not document.modified and dumps(document) == original == large.read_bytes()
        assert list(large.parent.iterdir()) == [large] and threading.active_count() == 1


def test_a_list_read_twice_at_once_gives_one_set_of_nodes(large):
    many = loads(large.read_bytes()).find("Many")
    job = Job("", lambda: many.children)
    job.advance(0)
    meanwhile = many.children
    job.advance(60)
    assert job.result == meanwhile


def test_a_cancelled_preparation_waits_to_be_resumed():
    jobs, ends = Jobs(), []
    jobs.may_pause = True

    def work():
        while not ends:
            checkpoint(1, 4)
        return "done"

    deferred = Deferred(jobs, "Working", work)
    assert deferred.get() is None and jobs.current.fraction == 0.25
    jobs.cancel()
    assert deferred.get() is None and deferred.is_stopped and jobs.current is None
    jobs.resume()
    deferred.get()
    ends.append(True)
    jobs.advance(60)
    assert deferred.get() == "done"


def test_a_fault_becomes_a_message():
    deferred = Deferred(Jobs(), "Working", lambda: 1 / 0)
    assert deferred.get() is None and deferred.problem.startswith("internal error")


def test_the_host_has_its_collector_while_a_job_is_paused():
    def work():
        with collector_paused():
            checkpoint()
            return gc.isenabled()

    job = Job("", work)
    job.advance(0)
    assert not job.is_over and gc.isenabled()
    job.advance(1)
    assert job.result is False and gc.isenabled()
