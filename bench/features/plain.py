"""Each task the plain way, with NumPy, SciPy and Pillow: `plain.py JOB [evaluated]`.

It prints the task's time and its answer. `evaluated` adds the one evaluation with which the command
and the page end. A task imports only what it uses, since start-up is timed too.
"""

import gzip
import json
import sys
import time
from pathlib import Path

import numpy as np

DATA = Path(__file__).parents[2] / "data"
PENALTIES = {"lambda": 1e-4, "beta": 3, "rho": 0.01}
random = np.random.default_rng(1)


def scene_files():
    return sorted((DATA / "scenes").glob("*.jpg"))


def read_idx(path, opener):
    with opener(path, "rb") as file:
        return np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 28, 28)


def bundled_digits():
    return read_idx(DATA / "digits/mnist-10k-idx3-gzip.bin", gzip.open)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def split(theta, v):
    """W1ᵀ, W2ᵀ, b1 and b2, for an example in each row."""
    h = (len(theta) - v) // (2 * v + 1)
    w1, w2, b1, b2 = np.split(theta, np.cumsum([v * h, v * h, h]))
    return w1.reshape(v, h), w2.reshape(h, v), b1, b2


def evaluate(theta, x):
    (m, v), (decay, beta, rho) = x.shape, PENALTIES.values()
    w1, w2, b1, b2 = split(theta, v)
    a2 = sigmoid(x @ w1 + b1)
    a3 = sigmoid(a2 @ w2 + b2)
    q, error = a2.mean(axis=0), a3 - x
    kl = np.sum(rho * np.log(rho / q) + (1 - rho) * np.log((1 - rho) / (1 - q)))
    cost = np.sum(error**2) / (2 * m) + decay / 2 * (np.sum(w1**2) + np.sum(w2**2)) + beta * kl
    delta3 = error * a3 * (1 - a3)
    delta2 = (delta3 @ w2.T + beta * (-rho / q + (1 - rho) / (1 - q))) * a2 * (1 - a2)
    weights = [x.T @ delta2 / m + decay * w1, a2.T @ delta3 / m + decay * w2]
    return cost, np.concatenate([*map(np.ravel, weights), delta2.mean(axis=0), delta3.mean(axis=0)])


def open_picture(path, shorter):
    from PIL import Image

    image = Image.open(path)
    scale = min(1, shorter / min(image.size))
    image = image.resize([round(side * scale) for side in image.size], Image.LANCZOS)
    return np.asarray(image, np.float32) / 255


def whiten(picture):
    grey = picture @ np.float32([0.299, 0.587, 0.114])
    f = np.hypot(np.fft.fftfreq(len(grey))[:, None], np.fft.rfftfreq(grey.shape[1]))
    white = np.fft.irfft2(np.fft.rfft2(grey) * f * np.exp(-((f / 0.4) ** 4)), grey.shape)
    return (white * np.sqrt(0.1 / white.var())).astype(np.float32)


def cut(pictures, side, count):
    parts = []
    for picture in pictures:
        windows = np.lib.stride_tricks.sliding_window_view(picture, (side, side), (0, 1))
        rows, columns = (random.integers(n, size=count // len(pictures)) for n in windows.shape[:2])
        parts.append(windows[rows, columns].reshape(len(rows), -1))
    return np.concatenate(parts)


def whitened_patches(pictures, settings):
    x = cut([whiten(picture) for picture in pictures], settings["patch"], settings["examples"])
    x -= x.mean(axis=1, keepdims=True)
    return 0.5 + 0.4 * np.clip(x / (3 * x.std()), -1, 1)


def read(files, settings):
    """Gives a list of pictures, or f32 examples in rows."""
    name = files[0]
    match Path(name).suffix:
        case ".jpg" | ".png":
            return [open_picture(path, 512) for path in files]
        case ".csv":
            x = np.loadtxt(name, np.float32, delimiter=",", skiprows=1)
            x = x[:, 1:] if name.startswith("digits") else x
        case ".npy":
            x = np.load(name)
            x = np.ascontiguousarray(x.T) if name.startswith("columns") else x
        case ".npz":
            x = np.load(name)["images"]
        case ".mat":
            from scipy.io import loadmat

            x = loadmat(name)["images"].T
        case suffix:
            x = read_idx(name, gzip.open if suffix == ".gz" else open)
    return x.reshape(len(x), -1).astype(np.float32, copy=False)


def prepare(files, settings):
    pictures = [open_picture(path, settings["resolution"]) for path in scene_files()]
    if settings["whitening"] == "spectrum":
        return whitened_patches(pictures, settings)
    x = cut(pictures, settings["patch"], settings["examples"])
    x -= x.mean(axis=0)
    variances, axes = np.linalg.eigh(x.T @ x / len(x))
    return x @ (axes / np.sqrt(variances + 0.1) @ axes.T)


def problem(files, settings, dtype):
    x = np.fromfile(files[1], np.float32).reshape(settings["examples"], -1)
    return np.fromfile(files[0]).astype(dtype), x.astype(dtype, copy=False)


def encode(files, settings):
    theta, x = problem(files, settings, np.float32)
    w1, _, b1, _ = split(theta, x.shape[1])
    return sigmoid(x @ w1 + b1)


def reconstruct(files, settings):
    theta, x = problem(files, settings, np.float32)
    w1, w2, b1, b2 = split(theta, x.shape[1])
    return sigmoid(sigmoid(x @ w1 + b1) @ w2 + b2)


def check(files, settings):
    """One evaluation, which tells whether the numbers are right but not what is wrong."""
    from scipy.io import loadmat

    theirs = loadmat(files[0], squeeze_me=True)
    cost, grad = evaluate(theirs["theta"], theirs["patches"].T)
    is_right = np.allclose(grad, theirs["grad"]) and np.isclose(cost, theirs["cost"])
    return np.array([cost if is_right else 2 * cost])


def copy_model(files, settings):
    if files[0].endswith(".npz"):
        model = dict(np.load(files[0]))
        np.savez("saved.npz", **model)
    else:
        from scipy.io import loadmat, savemat

        model = loadmat(files[0])
        savemat("saved.mat", {name: model[name] for name in model if name[0] != "_"})
    return model["theta"]


def save_matrix(files, settings):
    x = problem(files, settings, np.float32)[1]
    np.save("saved.npy", x.T)
    return x


TASKS = {
    "read": read,
    "prepare": prepare,
    "encode": encode,
    "reconstruct": reconstruct,
    "cost": lambda *job: evaluate(*problem(*job, np.float64))[1],
    "fastCost": lambda *job: evaluate(*problem(*job, np.float32))[1],
    "check": check,
    "copyModel": copy_model,
    "saveMatrix": save_matrix,
}


def evaluate_once(task, x, settings):
    if task == "copyModel":
        x = bundled_digits()[: settings["examples"]].reshape(-1, 784) / np.float32(255)
    elif isinstance(x, list):
        x = whitened_patches(x, settings)
    elif task == "read" and x.max() > 1:
        x = x / 255
    v, h = x.shape[1], settings["hidden"]
    evaluate(random.uniform(-0.05, 0.05, 2 * v * h + v + h).astype(np.float32), x)


def size_of(values):
    """The root mean square of a sample, as in library.ts."""
    values = (values[0] if isinstance(values, list) else values).flat[::97].astype(float)
    return np.sqrt(np.mean(values**2))


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    start = time.perf_counter()
    result = TASKS[job["task"]](job["files"], job["settings"])
    ms = 1000 * (time.perf_counter() - start)
    if "evaluated" in sys.argv:
        evaluate_once(job["task"], result, job["settings"])
    else:
        print(json.dumps({"ms": ms, "answer": size_of(result)}))
