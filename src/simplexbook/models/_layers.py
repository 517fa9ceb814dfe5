"""A network of ReLU layers, and Adam's version of gradient ascent."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from simplexbook._numerics.arrays import Floats


class Network:
    """Layers of the given widths. All their weights and biases are views of one vector, `theta`."""

    def __init__(self, widths: Sequence[int], theta: Floats) -> None:
        self.widths, self.theta = widths, theta

    @classmethod
    def random(
        cls, widths: Sequence[int], dtype: np.dtype, rng: np.random.RandomState
    ) -> "Network":
        layers = [
            np.vstack([rng.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)])
            for inputs, outputs in pairwise(widths)
        ]
        return cls(widths, np.concatenate(layers, axis=None).astype(dtype))

    def layers(self) -> list[Floats]:
        """A matrix for each layer, whose last row is the bias."""
        layers, rest = [], self.theta
        for inputs, outputs in pairwise(self.widths):
            size = (inputs + 1) * outputs
            layers.append(rest[:size].reshape(-1, outputs))
            rest = rest[size:]
        return layers

    def __call__(self, features: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """The outputs, and the function from residuals r to Jᵀr, where J = ∂outputs / ∂theta."""
        layers, inputs = self.layers(), [features]
        for layer in layers[:-1]:
            hidden = inputs[-1] @ layer[:-1]
            hidden += layer[-1]
            inputs.append(np.maximum(hidden, 0, out=hidden))

        def backpropagate(residuals: Floats) -> Floats:
            gradients: list[Floats] = []
            for layer, below in zip(reversed(layers), reversed(inputs), strict=True):
                gradients[:0] = below.T @ residuals, residuals.sum(axis=0)
                if below is not features:
                    residuals = np.dot(residuals, layer[:-1].T)
                    residuals *= below > 0
            return np.concatenate(gradients, axis=None)

        return inputs[-1] @ layers[-1][:-1] + layers[-1][-1], backpropagate


class RunningMean:
    """An exponential moving average, with Adam's bias correction."""

    def __init__(self, like: Floats, decay: float) -> None:
        self.value, self._decay, self._weight = like.copy(), decay, 0.0

    def add(self, value: Floats) -> None:
        self._weight = self._decay * self._weight + 1
        self.value += (value - self.value) / self._weight


class Adam:
    """Adam: step along the gradient's moving average, divided by its moving root mean square.

    It keeps decaying sums, and divides by their total weights only in two scalars.
    """

    def __init__(self, theta: Floats, step_size: float) -> None:
        self._theta, self._step_size, self._steps = theta, step_size, 0
        self._sum, self._squares, self._work = np.zeros((3, len(theta)), theta.dtype)

    def ascend(self, gradient: Floats) -> None:
        self._steps += 1
        weight, squares_weight = ((1 - decay**self._steps) / (1 - decay) for decay in (0.9, 0.999))
        self._sum *= 0.9
        self._sum += gradient
        self._squares *= 0.999
        self._squares += np.square(gradient, out=self._work)
        step = np.sqrt(self._squares, out=self._work)
        step += 1e-8 * squares_weight**0.5
        np.divide(self._sum, step, out=step)
        step *= self._step_size * squares_weight**0.5 / weight
        self._theta += step
        # The penalty shrinks unused weights toward subnormal numbers, which are very slow.
        self._theta[np.abs(self._theta, out=step) < 1e-12] = 1e-12
