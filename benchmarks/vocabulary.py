"""Time the loss and its gradient on GPT-2's 50,257 classes, beside PyTorch and NumPy, on one core.

python -m pip install -r benchmarks/requirements.txt
python benchmarks/vocabulary.py

The exit status is 1 if a peer's answer differs from ours.
"""

import argparse
import sys
import time
from functools import partial

from timing import limit_threads

OURS = "ours"


def contenders(logits, labels):
    import peers
    import torch

    import simplexbook as sb

    tensor, targets = torch.tensor(logits), torch.tensor(labels)

    def by_autograd():
        leaf = tensor.detach().requires_grad_()
        loss = torch.nn.functional.cross_entropy(leaf, targets, reduction="sum")
        loss.backward()
        return loss.detach(), leaf.grad

    by_hand = peers.torch_categorical(torch, tensor, targets)
    return {
        OURS: partial(sb.categorical_loglik_and_grad, logits, labels),
        "NumPy, in place": peers.numpy_forms(peers.CATEGORICAL, logits, labels)[""],
        "PyTorch, cross_entropy and autograd": by_autograd,
        **{f"PyTorch, by hand from {form}": call for form, call in by_hand.items()},
    }


def least_cpu_times(calls, rounds):
    seconds = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            start = time.process_time()
            call()
            seconds[name] = min(seconds[name], time.process_time() - start)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    limit_threads(1)
    import numpy as np
    import peers

    from simplexbook import datasets

    passage = datasets.gpt2_logits()
    for copies in 1, 20:
        logits, labels = np.tile(passage.teacher, (copies, 1)), np.tile(passage.labels, copies)
        calls = contenders(logits, labels)
        answer = calls[OURS]()
        for name, call in calls.items():
            if name != OURS and not peers.agree(answer, call(), logits.dtype, is_ours=True):
                sys.exit(f"{name} gives another answer")
        seconds = least_cpu_times(calls, options.rounds)
        print(f"{len(labels)} rows in float32: µs of CPU for each row, and the ratio to ours")
        for name, taken in seconds.items():
            print(f"  {name:36}{1e6 * taken / len(labels):6.0f}{taken / seconds[OURS]:6.2f}×")


if __name__ == "__main__":
    main()
