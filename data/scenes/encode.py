"""Writes the bundled JPEGs from lossless 512×512 originals: python3 encode.py FOLDER_OF_PNGS

Training sees the scenes after whitening, which magnifies the very frequencies that an ordinary
JPEG discards. So each frequency is quantised in inverse proportion to the whitening filter's gain,
and each scene in proportion to its whitened contrast.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

STEP = 0.75  # Gives 580 kB in all, with noise of 2% of the whitened variance.


def gain(f):
    return f * np.exp(-((f / 0.4) ** 4))


def radius(frequencies):
    return np.hypot(*np.meshgrid(frequencies, frequencies))


for path in sorted(Path(sys.argv[1]).glob("*.png")):
    image = Image.open(path)
    grey = np.asarray(image) @ [0.299, 0.587, 0.114]
    contrast = np.fft.ifft2(np.fft.fft2(grey) * gain(radius(np.fft.fftfreq(512)))).real.std()
    f = radius(np.arange(8) / 16)
    # Low frequencies stay fine as well, because the colour experiment reduces the scenes.
    luma = STEP * contrast / np.where(f < 0.28, gain(0.28), gain(f))
    chroma = 6 + 30 * f
    tables = [np.clip(t.round(), 1, 255).astype(int).ravel().tolist() for t in (luma, chroma)]
    target = Path(__file__).with_name(path.stem + ".jpg")
    image.save(target, qtables=tables, optimize=True, progressive=True)
