"""Neighbourhood components analysis (NCA): a differentiable leave-one-out 1-NN error."""

from functools import partial

import numpy as np

from knnlib._utils.validation import Array
from knnlib.metric_learning.linear import LinearMetric, LossFunction
from knnlib.metric_learning.pairs import GradientAccumulator, iter_distance_blocks

# Softmax logits are clipped to this value. Smaller terms do not change the sums, and arithmetic on
# subnormal numbers is very slow.
MIN_LOGIT = -40


def compute_nca_loss(L: Array, X: Array, labels: Array) -> tuple[float, Array]:
    r"""Return the expected leave-one-out error, and its gradient with respect to L.

    Sample :math:`i` selects sample :math:`l \ne i` as its neighbour with probability
    :math:`p_{il} \propto \exp(-\|L x_i - L x_l\|^2)`. The loss is the mean probability of selecting
    a sample of another class. ``labels`` must be sorted.

    Examples
    --------
    Sample 0 is equidistant from one sample of each class. Sample 1 selects sample 0 with a
    probability close to 1, and sample 2 is the only sample of its class. The error probabilities
    are therefore 1/2, 0 and 1.

    >>> X, labels = np.array([[0.0], [3.0], [-3.0]]), np.array([0, 0, 1])
    >>> loss, _ = compute_nca_loss(np.eye(1), X, labels)
    >>> round(loss, 6)
    0.5
    """
    n_samples = len(X)
    Z = X @ L.T.astype(X.dtype)
    ones = np.ones(n_samples, X.dtype)
    expected_n_correct = 0.0
    accumulator = GradientAccumulator(X)
    for block, class_members, squared_distances in iter_distance_blocks(Z, labels):
        # Softmax over the other samples. Each step overwrites the same buffer.
        np.fill_diagonal(squared_distances[:, block], np.inf)
        row_minima = squared_distances.min(axis=1, keepdims=True)
        logits = np.subtract(row_minima, squared_distances, out=squared_distances)
        np.maximum(logits, MIN_LOGIT, out=logits)
        exponentials = np.exp(logits, out=logits)
        normalizers = exponentials @ ones
        same_class_probabilities = exponentials[:, class_members] / normalizers[:, None]
        correct_probabilities = same_class_probabilities.sum(axis=1)
        expected_n_correct += float(correct_probabilities.sum(dtype=float))

        # With p_i = correct_probabilities[i], the derivative with respect to the squared distance
        # from i to l is p_il × ([i and l have the same class] − p_i).
        derivatives = exponentials
        derivatives *= (-correct_probabilities / normalizers)[:, None]
        derivatives[:, class_members] += same_class_probabilities
        accumulator.add_block(block, derivatives)
    return 1 - expected_n_correct / n_samples, accumulator.compute_gradient(L) / n_samples


class NCA(LinearMetric):
    r"""Neighbourhood components analysis: learn a linear map that lowers the 1-NN error.

    ``fit`` minimises :func:`compute_nca_loss` plus :math:`\lambda \|L - L_0\|^2 / n` on scaled
    features, where :math:`L_0` is the initial map and :math:`n` is the number of samples. An
    iteration takes :math:`O(n^2)` time and :math:`O(n)` memory.

    Parameters
    ----------
    n_components : int, optional
        The output dimension. The default is the number of features.
    regularization : float, default 1.0
        :math:`\lambda`. With 0, the map grows until each sample assigns all of its probability to
        one neighbour.
    standardize : bool, default True
        Divide each feature by its standard deviation. ``False`` divides all features by one
        common scale, which suits features that have the same unit.
    max_iter : int, default 50
        The maximum number of L-BFGS iterations.
    tol : float, default 1e-3
        Stop when an iteration lowers the loss by less than this.

    Attributes
    ----------
    components_ : array of shape (n_components, n_features)
        The map L, in the units of ``X``.
    history_ : dict of arrays
        ``"loss"`` after each iteration.

    Examples
    --------
    The class depends on only the first feature, which receives the largest coefficient.

    >>> X = np.random.default_rng(0).normal(size=(100, 3))
    >>> L = NCA(n_components=1).fit(X, X[:, 0] > 0).components_
    >>> int(np.abs(L).argmax())
    0
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        regularization: float = 1.0,
        standardize: bool = True,
        max_iter: int = 50,
        tol: float = 1e-3,
    ) -> None:
        self.n_components = n_components
        self.regularization = regularization
        self.standardize = standardize
        self.max_iter = max_iter
        self.tol = tol

    def _make_loss_function(self, X: Array, labels: Array) -> LossFunction:
        return partial(compute_nca_loss, X=X.astype(np.float32), labels=labels)
