"""Makes the files that are named, each from a seed of its own: `inputs.py FOLDER NAME...`.

A name is a kind, some numbers and a format, as in `digits-1000.csv`.
"""

import gzip
import sys
import zlib
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.io import savemat

from plain import PENALTIES, bundled_digits, evaluate, scene_files


def digits(count):
    """The bundled digits, drawn at random and moved by a pixel or two."""
    bundled = bundled_digits()
    drawn = bundled[random.integers(len(bundled), size=count)]
    parts = np.array_split(drawn, 25)
    return np.concatenate([np.roll(part, random.integers(-2, 3, 2), (1, 2)) for part in parts])


def examples(visible, count):
    if visible == 784:
        return digits(count).reshape(count, -1) / 255
    return np.clip(random.normal(0.5, 0.13, (count, visible)), 0.1, 0.9)


def theta(visible, hidden):
    bound = np.sqrt(6 / (visible + hidden + 1))
    return random.uniform(-bound, bound, 2 * visible * hidden + visible + hidden)


def photograph(width):
    """Twelve scenes side by side, with a sensor's noise."""
    side, scenes = width // 4, scene_files()
    tiles = [Image.open(scenes[at]).resize((side, side)) for at in random.integers(10, size=12)]
    pixels = np.vstack([np.hstack(tiles[at : at + 4]) for at in (0, 4, 8)])
    noise = random.integers(-3, 4, pixels.shape, dtype=np.int16)
    return Image.fromarray(np.clip(pixels + noise, 0, 255).astype(np.uint8))


def workspace(kind, visible, hidden, count):
    """`wrong` forgets weight decay in the gradient. No known mistake gives `unexplained`."""
    weights, x = theta(visible, hidden), examples(visible, count)
    cost, grad = evaluate(weights, x)
    if kind == "wrong":
        grad[: 2 * visible * hidden] -= PENALTIES["lambda"] * weights[: 2 * visible * hidden]
    if kind == "unexplained":
        cost, grad = 1.37 * cost, grad * random.uniform(1, 2, grad.size)
    return dict(PENALTIES, theta=weights, patches=x.T, cost=cost, grad=grad)


def write(path, kind, numbers):
    count = numbers[-1]
    match kind, path.suffix:
        case "digits", ".csv":
            words = np.array([str(byte) for byte in range(256)], dtype=object)
            rows = np.column_stack([random.integers(10, size=count), digits(count).reshape(count, -1)])
            header = ",".join(["label", *(f"pixel{at}" for at in range(784))])
            path.write_text("\n".join([header, *(",".join(words[row]) for row in rows), ""]))
        case "decimals", ".csv":
            header = ",".join(f"x{at}" for at in range(256))
            np.savetxt(path, examples(256, count), "%.6f", ",", header=header, comments="")
        case "digits", ".npz":
            np.savez_compressed(path, images=digits(count))
        case "digits", ".idx" | ".gz":
            idx = np.array([0x803, count, 28, 28], ">u4").tobytes() + digits(count).tobytes()
            path.write_bytes(gzip.compress(idx, 6) if path.suffix == ".gz" else idx)
        case "float64", ".npy":
            np.save(path, examples(784, count))
        case "columns", ".npy":
            np.save(path, np.ascontiguousarray(examples(784, count).astype(np.float32).T))
        case "float64" | "compressed", ".mat":
            savemat(path, {"images": examples(784, count).T}, do_compression=kind == "compressed")
        case "photograph", _:
            photograph(numbers[0]).save(path, quality=90, compress_level=3)
        case "theta", _:
            theta(*numbers).tofile(path)
        case "examples", _:
            examples(*numbers).astype(np.float32).tofile(path)
        case "right" | "wrong" | "unexplained", _:
            savemat(path, workspace(kind, *numbers), oned_as="column")
        case _:
            raise ValueError(f"There is no recipe for {path.name}.")


for name in sys.argv[2:]:
    random = np.random.default_rng(zlib.crc32(name.encode()))
    kind, *numbers = Path(name).stem.split("-")
    write(Path(sys.argv[1], name), kind, [int(number) for number in numbers])
