"""SAELens and sparsify on one thread. `peers.py REQUEST` prints its answer as JSON.

    {"task": "train", "data": "x.npy", "hidden": 400, "k": 4, "batch": 256, "rate": 0.01, "sparse": false}
    {"task": "load", "data": "x.npy", "folder": "export"}

The data is the v×m matrix that `writeMatrix` writes.
"""

import contextlib
import json
import os
import sys
import time

os.environ.update({f"{name}_NUM_THREADS": "1" for name in ["OPENBLAS", "OMP", "MKL"]})
os.environ.update(TQDM_DISABLE="1", HF_HUB_OFFLINE="1", TORCHDYNAMO_DISABLE="1")

import numpy as np
import sae_lens
import torch
from sae_lens import SAE, TopKTrainingSAE, TopKTrainingSAEConfig
from sae_lens.config import SAETrainerConfig
from sae_lens.training.sae_trainer import SAETrainer

PASSES = 20
torch.set_num_threads(1)
torch.sparse.check_sparse_tensor_invariants.disable()


def examples(path):
    return torch.from_numpy(np.ascontiguousarray(np.load(path).T))


@torch.no_grad()
def unexplained(rebuild, x):
    squares = sum((rebuild(part) - part).double().square().sum() for part in x.split(2000))
    return float(squares / (x.double() - x.double().mean(0)).square().sum())


def batches(x, size):
    while True:
        yield from (x[rows] for rows in torch.randperm(len(x)).split(size) if len(rows) == size)


def train(data, hidden, k, batch, rate, sparse):
    """Only `fit` is timed. docs/performance.md tells how the constants were chosen."""
    torch.manual_seed(0)
    x = examples(data)
    # SAELens's own normalisation, and a centring that helps it, are done before the clock starts.
    x = x - x.mean(0)
    x /= x.square().mean().sqrt()
    steps = PASSES * len(x) // batch
    model = TopKTrainingSAEConfig(
        d_in=x.shape[1], d_sae=hidden, k=k, decoder_init_norm=0.5, use_sparse_activations=sparse
    )
    schedule = SAETrainerConfig(
        total_training_samples=steps * batch,
        train_batch_size_samples=batch,
        lr=rate,
        lr_end=rate,
        lr_warm_up_steps=20,
        lr_decay_steps=int(0.6 * steps),
        dead_feature_window=20,
    )
    sae = TopKTrainingSAE(model)
    trainer = SAETrainer(schedule, sae, batches(x, batch))
    start = time.perf_counter()
    trainer.fit()
    return {"ms": 1000 * (time.perf_counter() - start), "unexplained": unexplained(sae, x)}


def load(data, folder):
    """The unexplained share of an exported model, by each library that can load it."""
    import sparsify

    x = examples(data)
    shares = {"SAELens": unexplained(SAE.load_from_disk(folder), x)}
    if os.path.exists(os.path.join(folder, "sae.safetensors")):
        coder = sparsify.SparseCoder.load_from_disk(folder)
        shares["sparsify"] = unexplained(lambda part: coder(part).sae_out, x)
    return shares


def versions():
    return f"SAELens {sae_lens.__version__}, PyTorch {torch.__version__}"


request = json.loads(sys.argv[1])
task = {"train": train, "load": load, "versions": versions}[request.pop("task")]
with contextlib.redirect_stdout(sys.stderr):
    answer = task(**request)
print(json.dumps(answer))
