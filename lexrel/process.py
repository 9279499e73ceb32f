"""The lock and the fork hooks that make a loaded model safe in threads and after a fork."""

import os
import sys
import threading

# This lock is held while a model loads or predicts, because tokenizers, transformers' hooks and its
# lazy imports all keep state. It costs little, since one call uses every core anyway.
MODEL_LOCK = threading.RLock()


def _reset_child() -> None:
    MODEL_LOCK.release()
    # A fork does not copy OpenMP's threads, so torch would hang if it waited for them.
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=MODEL_LOCK.acquire,
        after_in_parent=MODEL_LOCK.release,
        after_in_child=_reset_child,
    )
