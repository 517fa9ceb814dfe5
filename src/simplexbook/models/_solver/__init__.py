"""The penalised maximum-likelihood fit behind `LogisticClassifier`.

It minimises the convex loss f(θ) = −Σᵢ wᵢ log qᵢ[yᵢ] + ½ tr(θ P θᵀ), where the probabilities q are
the sigmoid or softmax of the logits θ @ terms, and P is the ridge penalty.

Shapes, for n rows of data and K classes. The n rows lie on the *last* axis, unlike in X.

    terms          (p, n)    ones, then the columns of X after centring or rotation
    θ, gradient    (m, p)    m = 1 for two classes; otherwise m = K, and each column sums to zero
    logits         (m, n)
    probabilities  (K, n)    stored in blocks of rows
    Hessian        (s, s)    s = (K − 1) p free parameters: V θ flattened, for the Helmert basis V

Order of calls:

    1. design.design_of         X → `terms`, P, and the map from θ to intercept and coefficients
    2. objective.Objective      f, its gradient and its Hessian, from the losses in `families`
    3. fitting.fit              chooses the solver, with the estimates in `costs`:
         if H is cheap          newton.newton_cholesky
         otherwise              quasi_newton.lbfgs, then newton.newton_cg, with `preconditioners`
    4. separation.is_separable  called by `fit` if there is no penalty: does a minimum exist?

A dense X gets the first of these designs that is accurate for it. `_implicit` needs a penalty that
bounds the condition number, which makes a design `well_posed`.

    _row_space    few rows and more columns: the rows' coordinates in their own span
    _implicit     many columns: a float32 copy, with no Gram matrix unless progress is slow
    _centred      a float64 copy, and the Cholesky factor of its Gram matrix
    _whitened     a singular value decomposition

Throughout, g is the gradient, H the Hessian, and `decrement` the squared Newton decrement gᵀH⁻¹g,
or its estimate −gᵀ step. It is twice the decrease of f that the quadratic model predicts. The
curvature along a direction d is dᵀHd. A whitening is a matrix W that makes the rows of W @ terms
orthonormal.
"""
