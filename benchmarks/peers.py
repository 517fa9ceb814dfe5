"""The inputs of each benchmarked function, and the other libraries' ways to do its job.

Each library offers several forms, and its quickest counts. Bases, indices and tensors are made
before the clock starts, no peer is asked to check its input, and every form allocates its output.
For the likelihoods a peer returns the loss and its gradient, which is ours with the sign changed.
"""

from functools import partial
from importlib.util import find_spec

import numpy as np
import scipy.linalg
import scipy.special

CATEGORICAL, BERNOULLI = "categorical_loglik_and_grad", "bernoulli_loglik_and_grad"
LARGEST_BASIS = 2000  # parts; at 50,257 the basis would take 20 GB as a matrix


def inputs(name, shape, dtype, masked=False):
    """Arguments for our function `name`. Masking rules out one class in each row, not its label."""
    rng = np.random.default_rng(0)
    n, k = shape
    width = k - 1 if name in ("ilr_inv", "continuous_to_label") else k
    z = 3 * rng.standard_normal((n, width), dtype)
    labels = rng.integers(k, size=n)
    if masked:
        z[np.arange(n), (labels + rng.integers(1, k, size=n)) % k] = -np.inf
    if name == CATEGORICAL:
        return z, labels
    if name == BERNOULLI:
        return z, rng.integers(2, size=shape).astype(dtype)
    if name == "continuous_to_label":
        return z, k
    return (scipy.special.softmax(z, axis=1),) if name == "ilr" else (z,)


def helmert(name, array):
    """The basis V, the numbers j = 1, …, K − 1, and the scales 1 / √(j (j + 1)) of V's rows."""
    k = array.shape[1] + (name != "ilr")
    j = np.arange(1, k)
    V = scipy.linalg.helmert(k) if k <= LARGEST_BASIS else np.empty((0, k))
    return [a.astype(array.dtype) for a in (V, j, (j * (j + 1.0)) ** -0.5)]


def helmert_forms(xp, softmax, name, V, j, scales):
    """The product with V as a matrix and as a cumulative sum, in the array library `xp`."""

    def ilr_by_sum(x):
        logs = xp.log(x)
        y = xp.cumsum(logs[:, :-1], 1)
        y -= j * logs[:, 1:]
        y *= scales
        return y

    def logits_by_sum(y):
        """Vᵀ y less its first entry, which changes neither softmax nor argmax."""
        steps = y * -scales
        z = xp.cumsum(steps, 1)
        steps *= j
        z += steps
        return xp.concatenate([xp.zeros_like(z[:, :1]), z], 1)

    if name == "ilr":
        forms = {"matrix": lambda x: xp.log(x) @ V.T, "cumsum": ilr_by_sum}
    else:
        finish = softmax if name == "ilr_inv" else lambda z: z.argmax(1)
        forms = {"matrix": lambda y: finish(y @ V), "cumsum": lambda y: finish(logits_by_sum(y))}
    return forms if len(V) else {"cumsum": forms["cumsum"]}


def bound(forms, *arrays):
    return {form: partial(function, *arrays) for form, function in forms.items()}


def row_sums(a):
    return np.einsum("ij->i", a)[:, None]


def centred(z):
    """z less each row's maximum. NumPy reduces short rows faster a column at a time."""
    if z.shape[1] > 16:
        return z - z.max(axis=1, keepdims=True)
    top = z[:, 0].copy()
    for column in z.T[1:]:
        np.maximum(top, column, out=top)
    return z - top[:, None]


def numpy_softmax(z):
    q = centred(z)
    np.exp(q, out=q)
    q /= row_sums(q)
    return q


def numpy_log_softmax(z):
    z = centred(z)
    z -= np.log(row_sums(np.exp(z)))
    return z


def numpy_categorical(z, picks):
    q = centred(z)
    picked = q.ravel("K").take(picks)
    sums = row_sums(np.exp(q, out=q))
    q /= sums
    q.ravel("K")[picks] -= 1
    return np.log(sums).sum() - picked.sum(), q


def scipy_categorical(z, picks):
    q = scipy.special.log_softmax(z, axis=1)
    loss = -q.ravel("K").take(picks).sum()
    np.exp(q, out=q).ravel("K")[picks] -= 1
    return loss, q


def bernoulli(xp, z, p):
    small = xp.exp(-xp.abs(z))
    loss = xp.maximum(z, 0) - p * z + xp.log1p(small)
    return loss.sum(), xp.where(z < 0, small, 1) / (1 + small) - p


def scipy_bernoulli(z, p):
    return ((1 - p) * z - scipy.special.log_expit(z)).sum(), scipy.special.expit(z) - p


def flat_indices(z, labels):
    """Where each row's label lies in memory, whether z is stored by rows or by columns."""
    return (np.arange(len(z)) * z.strides[0] + labels * z.strides[1]) // z.itemsize


def numpy_forms(name, z, other=None):
    if name == CATEGORICAL:
        return {"": partial(numpy_categorical, z, flat_indices(z, other))}
    if name == BERNOULLI:
        return {"": partial(bernoulli, np, z, other)}
    if name.endswith("softmax"):
        return {"": partial(numpy_softmax if name == "softmax" else numpy_log_softmax, z)}
    return bound(helmert_forms(np, numpy_softmax, name, *helmert(name, z)), z)


def scipy_forms(name, z, other=None):
    if name == CATEGORICAL:
        return {"": partial(scipy_categorical, z, flat_indices(z, other))}
    if name == BERNOULLI:
        return {"": partial(scipy_bernoulli, z, other)}
    if name.endswith("softmax"):
        return {"": partial(getattr(scipy.special, name), z, axis=1)}
    if name == "ilr_inv":
        softmax = partial(scipy.special.softmax, axis=1)
        return bound(helmert_forms(np, softmax, name, *helmert(name, z)), z)
    return {}


def sklearn_forms(threads, name, z, other=None):
    from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss

    def run(loss, targets, logits):
        losses, gradient = loss.loss_gradient(targets, logits, n_threads=threads)
        return losses.sum(), gradient.reshape(z.shape)

    if name == CATEGORICAL:
        return {
            "": partial(run, HalfMultinomialLoss(n_classes=z.shape[1]), other.astype(z.dtype), z)
        }
    if name == BERNOULLI:
        return {"": partial(run, HalfBinomialLoss(), other.ravel(), z.ravel())}
    return {}


def skbio_forms(name, z, other=None):
    from skbio.stats import composition

    if name == "softmax":
        return {"": partial(composition.clr_inv, z, validate=False)}
    if name in ("ilr", "ilr_inv") and z.shape[1] < LARGEST_BASIS:
        return {"": partial(getattr(composition, name), z, helmert(name, z)[0], validate=False)}
    return {}


def torch_categorical(torch, z, labels):
    column = labels[:, None]
    minus_one = torch.full(column.shape, -1, dtype=z.dtype)
    tiny = torch.finfo(z.dtype).tiny

    def by_log_softmax():
        logs = z.log_softmax(1)
        return -logs.gather(1, column).sum(), logs.exp_().scatter_add_(1, column, minus_one)

    def by_softmax():
        q = z.softmax(1)
        picked = q.gather(1, column)
        if picked.min() < tiny:
            return by_log_softmax()
        return -picked.log_().sum(), q.scatter_add_(1, column, minus_one)

    return {"log_softmax": by_log_softmax, "softmax": by_softmax}


def torch_bernoulli(torch, z, p):
    functional = torch.nn.functional
    losses = {
        "built-in": lambda: functional.binary_cross_entropy_with_logits(z, p, reduction="sum"),
        "softplus": lambda: functional.softplus(z, threshold=40).addcmul_(p, z, value=-1).sum(),
    }
    return {form: lambda f=f: (f(), z.sigmoid().sub_(p)) for form, f in losses.items()}


def torch_forms(name, z, other=None):
    import torch

    tensor = torch.tensor(z)
    if name in (CATEGORICAL, BERNOULLI):
        forms = torch_categorical if name == CATEGORICAL else torch_bernoulli
        return forms(torch, tensor, torch.tensor(other))
    if name.endswith("softmax"):
        return {"": partial(getattr(torch, name), tensor, 1)}
    constants = map(torch.tensor, helmert(name, z))
    return bound(helmert_forms(torch, partial(torch.softmax, dim=1), name, *constants), tensor)


def jax_categorical(jax):
    jnp = jax.numpy

    def picked(a, labels):
        return jnp.take_along_axis(a, labels[:, None], 1, mode="promise_in_bounds")

    def closed(z, labels):
        top = z.max(1, keepdims=True)
        exps = jnp.exp(z - top)
        sums = exps.sum(1, keepdims=True)
        loss = (jnp.log(sums) + top - picked(z, labels)).sum()
        return loss, exps / sums - jax.nn.one_hot(labels, z.shape[1], dtype=z.dtype)

    autodiff = jax.value_and_grad(lambda z, labels: -picked(jax.nn.log_softmax(z), labels).sum())
    return {"closed form": closed, "autodiff": autodiff}


def jax_bernoulli(jax):
    def built_in(z, p):
        return (jax.nn.softplus(z) - p * z).sum(), jax.nn.sigmoid(z) - p

    return {"softplus": built_in, "one exp": partial(bernoulli, jax.numpy)}


def jax_forms(name, z, other=None):
    import jax

    arrays = [z]
    if name in (CATEGORICAL, BERNOULLI):
        forms = jax_categorical(jax) if name == CATEGORICAL else jax_bernoulli(jax)
        arrays.append(other)
    elif name.endswith("softmax"):
        forms = {"": getattr(jax.nn, name)}
    else:
        forms = helmert_forms(jax.numpy, jax.nn.softmax, name, *helmert(name, z))

    def run(compiled, on_device):
        result = compiled(*on_device)
        (result[1] if isinstance(result, tuple) else result).block_until_ready()
        return result

    on_device = jax.block_until_ready([jax.numpy.array(a) for a in arrays])
    return {form: partial(run, jax.jit(f), on_device) for form, f in forms.items()}


def libraries(threads):
    """The installed peers, set to use `threads`, and the package to install for each other one."""
    found = {"SciPy": scipy_forms, "NumPy": numpy_forms}
    found["scikit-learn"] = partial(sklearn_forms, threads)
    missing = {}
    for library, module, package, forms in [
        ("scikit-bio", "skbio", "scikit-bio", skbio_forms),
        ("PyTorch", "torch", "torch==2.13.0", torch_forms),
        ("JAX", "jax", "jax", jax_forms),
    ]:
        if find_spec(module):
            found[library] = forms
        else:
            missing[library] = package
    if "PyTorch" in found:
        import torch

        torch.set_num_threads(threads)
        torch.set_grad_enabled(False)
    if "JAX" in found:
        import jax

        jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_enable_x64", True)
        jax.config.update("jax_cpu_enable_async_dispatch", False)
    return found, missing


def reference(name, z, *others):
    """NumPy's answer in float64."""
    *_, last = numpy_forms(name, z.astype(np.float64), *others).values()
    return last()


def agree(answer, wanted, dtype, is_ours):
    """Whether an answer is the wanted one, up to its rounding error in `dtype`."""
    if isinstance(wanted, tuple):
        parts = [-part if is_ours else part for part in answer]
        return all(agree(*pair, dtype, is_ours) for pair in zip(parts, wanted, strict=True))
    answer, wanted = np.asarray(answer), np.asarray(wanted)
    single = np.dtype(dtype) == np.float32
    if wanted.shape != answer.shape:
        return False
    if wanted.dtype.kind != "f":
        # Rounding may settle a near tie between two labels either way.
        return np.mean(wanted != answer) <= (1e-4 if single else 0)
    tolerance = 1e-4 if single else 1e-10
    return np.allclose(answer, wanted, rtol=tolerance, atol=tolerance)
