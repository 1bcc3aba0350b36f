import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { FIXTURES } from "../support/files.ts";
import { openFiles } from "../support/page.ts";

const browser = useBrowser();

test.each([
  ["ramp.gif", "1 colour image of 16×12"],
  ["checks-24-megapixels.gif", "1 colour image of 768×512"],
])("the browser decodes %s, for which we have no reader", async (name, description) => {
  const { page, errors } = await browser.open("#examples=1000&pace=max");
  expect(await openFiles(page, `${FIXTURES}/formats/${name}`)).toContain(description);
  expect(errors).toEqual([]);
});
