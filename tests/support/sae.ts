/** Python that reads an export as SAELens and sparsify do, with NumPy alone. */

/** `rebuild(folder, file, x)` gives the code and the reconstruction of examples in rows. */
export const READ_SAE = `import json, numpy as np
def tensors(path):
    whole = open(path, "rb").read()
    start = 8 + int.from_bytes(whole[:8], "little")
    header, end = json.loads(whole[8:start]), 0
    for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
        assert entry["dtype"] == "F32" and entry["data_offsets"][0] == end
        first, end = entry["data_offsets"]
        yield name, np.frombuffer(whole[start + first : start + end], "<f4").reshape(entry["shape"])
    assert start + end == len(whole)

def rebuild(folder, file, x):
    cfg, t = json.load(open(f"{folder}/cfg.json")), dict(tensors(f"{folder}/{file}"))
    if file == "sae.safetensors":
        t["W_enc"], t["b_enc"] = t.pop("encoder.weight").T, t.pop("encoder.bias")
    assert sorted(t) == ["W_dec", "W_enc", "b_dec", "b_enc"]
    assert t["W_enc"].shape == t["W_dec"].T.shape == (cfg["d_in"], cfg["d_sae"])
    code = np.maximum((x.astype(float) - t["b_dec"]) @ t["W_enc"] + t["b_enc"], 0)
    if cfg["architecture"] == "topk":
        code[code < np.sort(code)[:, -cfg["k"], None]] = 0
    return code, code @ t["W_dec"] + t["b_dec"]

def unexplained(x, rebuilt):
    return np.sum((rebuilt - x) ** 2) / np.sum((x - x.mean(axis=0, dtype=float)) ** 2)
`;
