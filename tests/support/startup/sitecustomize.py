"""Each Python that a test starts runs this first, and so spends less time looking for garbage."""

import atexit
import gc

gc.set_threshold(50_000, 20)
atexit.register(gc.freeze)
