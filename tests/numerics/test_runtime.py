"""Memory, threads, processes and the cache of compiled kernels."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import simplexbook as sb
from simplexbook._numerics.arrays import float_type
from simplexbook._numerics.kernels import threads

PACKAGE = Path(sb.__file__).parent

kernels_only = pytest.mark.parametrize("back_end", ["numba"], indirect=True)


def run(code, **environment):
    result = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A private copy of the numerics, with nothing cached."""
    copy, uncached = tmp_path / "simplexbook", shutil.ignore_patterns("__pycache__")
    shutil.copytree(PACKAGE / "_numerics", copy / "_numerics", ignore=uncached)
    shutil.copy(PACKAGE / "__init__.py", copy)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    return copy


def test_200_000_classes_need_a_few_arrays_of_16_megabytes(rng, back_end):
    K = 200_000
    labels = np.array([0, 1, K - 1, *rng.integers(K, size=7)])

    def there_and_back(labels, K):
        assert_array_equal(sb.continuous_to_label(sb.label_to_continuous(labels, K), K), labels)
        assert sb.ilr_inv(sb.ilr(sb.smooth_labels(labels[-1], K, 0.1))).argmax() == labels[-1]

    there_and_back([1], 2)
    tracemalloc.start()
    try:
        there_and_back(labels, K)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # A formula in NumPy makes an array for each step.
    assert 16e6 < peak < {"numba": 40e6, "plain": 120e6}[back_end]


def everything(z):
    """The bytes of each threaded kernel's answers, totals included."""
    q, labels = sb.softmax(z), z.argmin(axis=-1)
    y = sb.ilr(q)
    answers = [
        *(q, y, sb.ilr_inv(y), sb.log_softmax(z), sb.continuous_to_label(y, z.shape[-1])),
        *sb.categorical_loglik_and_grad(z, labels),
        *sb.categorical_loglik_and_grad(z, q[::-1]),
        *sb.bernoulli_loglik_and_grad(z, q),
    ]
    return [answer.tobytes() for answer in answers]


@kernels_only
def test_any_number_of_threads_gives_the_same_bits(rng, monkeypatch):
    z, answers = rng.normal(size=(4901, 162)), []
    for count in "1", "2", "7":
        monkeypatch.setenv("SIMPLEXBOOK_NUM_THREADS", count)
        answers.append(everything(z))
    assert answers[0] == answers[1] == answers[2]


@kernels_only
@pytest.mark.parametrize(
    ("ours", "inherited", "helpers"), [("1", "2", 0), ("", "1", 0), ("", "2", 1), ("2", "1", 1)]
)
def test_the_threads_can_be_limited(ours, inherited, helpers, monkeypatch):
    monkeypatch.setenv("SIMPLEXBOOK_NUM_THREADS", ours)
    monkeypatch.setenv("OMP_NUM_THREADS", inherited)
    threads._pool.cache_clear()
    before = set(threading.enumerate())
    sb.softmax(np.zeros((2000, 162)))
    assert len(set(threading.enumerate()) - before) == helpers


@kernels_only
@pytest.mark.parametrize("setting", ["0", "two", "-1"])
def test_a_bad_thread_count_is_named(setting, monkeypatch):
    monkeypatch.setenv("SIMPLEXBOOK_NUM_THREADS", setting)
    with pytest.raises(ValueError, match=f"SIMPLEXBOOK_NUM_THREADS is '{setting}'"):
        sb.softmax(np.zeros((2000, 162)))


@kernels_only
@pytest.mark.parametrize("name", ["softmax", "log_softmax", "ilr", "ilr_inv"])
def test_a_contiguous_input_is_not_copied(name, rng):
    function, x = getattr(sb, name), rng.uniform(1, 2, size=(2000, 162))
    function(x)
    tracemalloc.start()
    try:
        size = function(x).nbytes
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert size <= peak < size + 100_000


@kernels_only
def test_the_kernels_also_run_as_plain_python(tmp_path, assert_accurate):
    code = """
import numpy as np, simplexbook as sb
answers = []
for dtype in np.float64, np.float32:
    z = np.array([[3, -42, -47], [900, 901, -np.inf], [2, np.inf, -1], [0, -100, -740]], dtype)
    x = np.array([[1, 2, 4], [1e-42, 3e38, 1]], dtype)
    answers += [sb.softmax(z), sb.log_softmax(z), sb.sigmoid(z), sb.log_sigmoid(z), sb.closure(x)]
    answers += sb.categorical_loglik_and_grad(z, [0, 0, 1, 2])
    answers += sb.categorical_loglik_and_grad(z, sb.one_hot([0, 0, 1, 2], 3))
    answers += sb.bernoulli_loglik_and_grad(z, z > 0)
    answers += [sb.alr(x), sb.clr(x), sb.ilr(x), sb.ilr_inv(x), sb.continuous_to_label(x, 4)]
    answers += [sb.logit(sb.sigmoid(z[:2])), sb.alr_inv(x, 1), sb.replace_zeros(x * (x > 1), 0.1)]
    answers += [sb.aitchison_distance(x, x[0]), sb.aitchison_distance(x[:, None], x)]
    answers += [sb.one_hot(x[0], 5), sb.label_to_continuous(x[0], 5)]
np.savez({path!r}, *answers)
"""
    exec(code.format(path=str(tmp_path / "0")), {})
    run(code.format(path=str(tmp_path / "1")), NUMBA_DISABLE_JIT=1, PYTHONWARNINGS="error")
    with np.load(tmp_path / "0.npz") as compiled, np.load(tmp_path / "1.npz") as plain:
        for name, answer in compiled.items():
            assert plain[name].dtype == answer.dtype
            assert_accurate(plain[name].ravel().astype(float_type(answer)), answer.ravel())


def test_threads_get_the_right_answers(rng, monkeypatch):
    monkeypatch.setenv("SIMPLEXBOOK_NUM_THREADS", "2")
    batches = rng.normal(size=(6, 1700, 162))
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(everything, batches)) == [everything(z) for z in batches]


@kernels_only
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_pool_of_processes_gets_the_right_answers(method):
    code = f"""
import multiprocessing, numpy as np, simplexbook as sb
batches = np.random.default_rng(0).normal(size=(4, 1700, 162))
expected = sb.softmax(batches)
with multiprocessing.get_context({method!r}).Pool(2) as pool:
    print(np.array_equal(pool.map(sb.softmax, batches), expected))
"""
    assert run(code, SIMPLEXBOOK_NUM_THREADS=2) == ["True"]


@kernels_only
def test_kernels_run_with_nowhere_to_cache(install):
    # A file in the place of a folder stops even root from writing there.
    blocked = install / "_numerics/kernels" / "__pycache__"
    blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], blocked)
    code = "import simplexbook as sb; print(sb.sigmoid(0))"
    assert run(code, PYTHONPATH=install.parent, **homes) == ["0.5"]
    assert not list(install.rglob("*.nbi"))


@kernels_only
def test_the_cache_is_used_until_a_helper_in_another_file_changes(install):
    code = """
import simplexbook as sb
from simplexbook._numerics.kernels import logratios
print(sb.closure([1, 3])[0], sum(logratios.closure.stats.cache_hits.values()))
"""
    assert run(code, PYTHONPATH=install.parent) == ["0.25", "0"]
    assert run(code, PYTHONPATH=install.parent) == ["0.25", "1"]
    helper = install / "_numerics/kernels" / "rows.py"
    helper.write_bytes(helper.read_bytes().replace(b"+ widen(part)", b"+ 2 * widen(part)"))
    assert run(code, PYTHONPATH=install.parent) == ["0.125", "0"]
