"""The process's entry. A command lives for a fraction of a second, so it spends none of that on collecting garbage."""

import gc
from typing import NoReturn


def run() -> NoReturn:
    gc.set_threshold(50_000)  # about what the imports make, none of which is garbage
    from headrace.cli import main

    try:
        main()
    finally:
        gc.freeze()  # or Python walks every object on its way out


if __name__ == "__main__":
    run()
