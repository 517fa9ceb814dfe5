"""The Numba back end. The rest of the package calls only `functions`.

A kernel is a compiled loop. It takes (n, K) arrays, writes its results into the output arrays that
it is given, and returns one float. It returns NaN if it met an invalid value, so that validation
needs no separate pass. `functions` then calls `checks` to find the value and raise the error.

    functions    arrays in, arrays out; `calls` splits them into chunks, and `threads` runs those
    elementary   exp and log as polynomials
    rows         maxima, sums and indexing along rows
    simd/        vector types for Numba
    compiler     the decorators `kernel` and `inlined`
    the others   the kernels

Three words recur. `Lanes` is a SIMD vector of sixteen numbers. A `Band` is one long row, or sixteen
short rows, as a list of such vectors. `width` chooses between those layouts: see `simd/band.py`.
"""
