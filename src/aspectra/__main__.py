"""The command as a process of its own, which may set what a library must leave alone."""

import atexit
import gc
import os


def run() -> None:
    # NumPy's idle threads would spin for 2 ** 26 cycles after every product, on cores that the encoder needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    # Imports and results make many objects and hardly any cycles, and the last collection frees nothing of use.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from aspectra.cli import main

    main()


if __name__ == "__main__":
    run()
