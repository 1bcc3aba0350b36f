import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import binaryen from "binaryen";
import { describe, expect, test } from "vitest";
import { relaxedSimd } from "wasm-feature-detect";
import { loadEngine } from "../../lib/wasm.ts";

/** Binaryen decodes every instruction, and the name of each relaxed one has that word in it. */
function instructionsOf(module) {
  const text = module.emitText();
  module.dispose();
  return new Set<string>(text.match(/(?<=\()[a-z]\w*\.[\w.]+/g));
}

function shipped(name: string) {
  const bytes = gunzipSync(readFileSync(new URL(`../../lib/wasm/${name}.bin`, import.meta.url)));
  return binaryen.readBinary(bytes, binaryen.Features.All);
}

const { Features } = binaryen;
const SAFARI_16_4 =
  Features.MutableGlobals |
  Features.NontrappingFPToInt |
  Features.SIMD128 |
  Features.BulkMemory |
  Features.BulkMemoryOpt |
  Features.CallIndirectOverlong |
  Features.SignExt |
  Features.ReferenceTypes |
  Features.Multivalue;

function isValidInSafari(name: string) {
  const module = shipped(name);
  module.setFeatures(SAFARI_16_4);
  const valid = Boolean(module.validate());
  module.dispose();
  return valid;
}

const relaxedAmong = (names: Set<string>) => [...names].filter((name) => name.includes("relaxed"));

describe.each(["engine-simd128", "files"])("%s", (name) => {
  test("holds SIMD instructions, but no relaxed one", () => {
    const instructions = instructionsOf(shipped(name));
    expect(instructions).toContain("v128.load");
    expect(relaxedAmong(instructions)).toEqual([]);
  });

  test("uses only features of WebAssembly that Safari 16.4 has", () => {
    expect(isValidInSafari(name)).toBe(true);
  });
});

test("the same search finds the multiply-add of the relaxed build", () => {
  expect(relaxedAmong(instructionsOf(shipped("engine-relaxed")))).toContain("f32x4.relaxed_madd");
});

test("the search finds each of the twenty relaxed instructions", () => {
  // The proposal gives them the opcodes 0xfd 0x100 to 0xfd 0x113.
  const operands = [2, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 3];
  for (const [index, count] of operands.entries()) {
    const body = [0, ...Array(count).fill([0x20, 0]).flat(), 0xfd, 0x80 + index, 0x02, 0x0b];
    const bytes = new Uint8Array([
      ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      ...[1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b], // one type: v128 → v128
      ...[3, 2, 1, 0],
      ...[10, body.length + 2, 1, body.length, ...body],
    ]);
    const found = instructionsOf(binaryen.readBinary(bytes, Features.All));
    expect(relaxedAmong(found), [...found].join()).toHaveLength(1);
  }
});

test("a thread takes the fastest build that it can run, and keeps it", async () => {
  const [fastest, other] = (await relaxedSimd())
    ? (["relaxed", "simd128"] as const)
    : (["simd128", "relaxed"] as const);
  expect((await loadEngine()).build).toBe(fastest);
  await expect(loadEngine(other)).rejects.toThrow(`already runs the ${fastest} build`);
});
