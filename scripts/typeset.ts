/**
 * A Vite plugin. `import prose from "./prose.html?typeset"` gives that file's text with its TeX,
 * `$inline$` or `$$displayed$$`, turned into MathML, so that no typesetter is shipped.
 */

import temml from "temml";
import type { Plugin } from "vite";

const MACROS = {
  // Each term of the cost has one colour, in the formulas as on the sliders and the curve.
  "\\reconstruction": "\\class{reconstruction}{#1}",
  "\\decay": "\\class{decay}{#1}",
  "\\sparsity": "\\class{sparsity}{#1}",
  // Browsers disagree on where MathML puts an accent, so the font places this one.
  "\\rhohat": "\\text{\u{1D70C}\u0302}",
};

function toMathML(tex: string, displayMode: boolean): string {
  const options = { displayMode, trust: true, throwOnError: true, macros: { ...MACROS } };
  // The content security policy forbids style attributes; none of them is needed here.
  return temml.renderToString(tex, options).replaceAll(/ style="[^"]*"/g, "");
}

export function typeset(): Plugin {
  return {
    name: "typeset",
    enforce: "pre",
    transform(html, id) {
      if (!id.endsWith(".html?typeset")) return null;
      const text = html
        .replaceAll(/\$\$([^$]+)\$\$/g, (_, tex) => toMathML(tex, true))
        .replaceAll(/\$([^$]+)\$/g, (_, tex) => toMathML(tex, false))
        .replaceAll(/\s+/g, " ");
      return { code: `export default ${JSON.stringify(text)};`, map: null };
    },
  };
}
