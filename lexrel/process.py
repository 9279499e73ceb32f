"""The lock and the fork hooks that make a loaded model safe in threads and after a fork."""

import os
import sys
import threading

# Held while a model loads or answers. Tokenizers, transformers' hooks and its lazy imports all
# keep state, and one call uses every core anyway.
MODEL_LOCK = threading.RLock()


def _in_child() -> None:
    MODEL_LOCK.release()
    # OpenMP's threads are not copied, and a child that waited for them would hang.
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=MODEL_LOCK.acquire, after_in_parent=MODEL_LOCK.release, after_in_child=_in_child
    )
