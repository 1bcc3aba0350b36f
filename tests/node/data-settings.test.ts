import { expect, test } from "vitest";
import { checkSettings, parseSetting, presetSettings, SETTINGS } from "../../lib/settings.ts";

test.each([
  ["natural", { hidden: 25, examples: 10_000, lambda: 1e-4, rho: 0.01, beta: 3 }],
  ["digits", { hidden: 196, examples: 10_000, lambda: 3e-3, rho: 0.1, beta: 3 }],
  ["colour", { hidden: 100, examples: 20_000, lambda: 3e-3, rho: 0.035, beta: 5 }],
] as const)("the %s preset sets every setting to an allowed value", (name, expected) => {
  const settings = presetSettings(name);
  expect(settings).toMatchObject({ preset: name, ...expected });
  expect(Object.keys(settings).sort()).toEqual(SETTINGS.map((setting) => setting.name).sort());
  expect(() => checkSettings(settings)).not.toThrow();
});

test.each([
  ["lambda", "0", 0],
  ["lambda", "-0", 0],
  ["lambda", " 1E-6 ", 1e-6],
  ["rho", ".5", 0.5],
  ["examples", "1e5", 100_000],
  ["channels", "3", 3],
  ["whitening", "ZCA", "zca"],
] as const)("%s reads %j", (name, text, value) => {
  expect(parseSetting(name, text)).toBe(value);
});

test.each([
  ["lambda", "1e-7", "0, or a number from 0.000001 to 0.1"],
  ["rho", "0", "a number from 0.001 to 0.5"],
  ["rho", "0,01", "a number"],
  ["beta", "", "a number"],
  ["beta", "NaN", "a number"],
  ["hidden", "0x10", "a whole number"],
  ["hidden", "2.5", "a whole number from 1 to 8192"],
  ["decoder", "tanh", "sigmoid or linear"],
] as const)("%s refuses %j, and says what it allows", (name, text, allowed) => {
  expect(() => parseSetting(name, text)).toThrow(`${name} must be ${allowed}`);
});

test("settings from code are checked as strictly as typed ones", () => {
  for (const beta of [Number.NaN, -1, "3", undefined]) {
    expect(() => checkSettings({ ...presetSettings("natural"), beta } as never)).toThrow("beta");
  }
});
