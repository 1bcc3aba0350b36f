/** Finds what a script or a style sheet uses that a browser lacks, by MDN's compatibility data. */

import { createRequire } from "node:module";
import { parseSync, Visitor } from "vite";

const { api, css, javascript, webassembly } = createRequire(import.meta.url)(
  "@mdn/browser-compat-data",
);
const INTERFACES = { ...api, ...javascript.builtins, WebAssembly: webassembly.api };

/** For each name, the members of every interface that have it. */
const NAMESAKES = new Map<string, unknown[]>();
for (const [key, member] of Object.values(INTERFACES).flatMap(Object.entries)) {
  if (key === "__compat") continue;
  const name = key.replace(/_static$/, "");
  NAMESAKES.set(name, [...(NAMESAKES.get(name) ?? []), member]);
}

/** A browser's name in the data, and a version. */
export type Target = [string, number];

function lacks([browser, version]: Target, feature) {
  if (!feature?.__compat) return false;
  return ![feature.__compat.support[browser]]
    .flat()
    .some(
      (support) =>
        support?.version_added &&
        !(support.prefix || support.flags || support.alternative_name) &&
        Number.parseFloat(support.version_added.replace("≤", "")) <= version &&
        !(Number.parseFloat(support.version_removed) <= version),
    );
}

/**
 * Globals and static members are looked up exactly. A script does not say what type an object has,
 * so a method counts as missing when every interface with a member of that name lacks it,
 * and the scripts define no member of that name themselves.
 */
export function missingFromScripts(scripts: string[], target: Target) {
  const missing = new Set<string>();
  const noteGlobal = (name: string) => {
    if (lacks(target, INTERFACES[name] ?? api.Window[name])) missing.add(name);
  };
  const own = new Set<string>();
  const noteOwn = ({ key }) => void own.add(`.${key.name}()`);
  const visitor = new Visitor({
    MethodDefinition: noteOwn,
    PropertyDefinition: noteOwn,
    ObjectExpression: ({ properties }) => properties.filter(({ key }) => key).forEach(noteOwn),
    NewExpression: ({ callee }) => callee.type === "Identifier" && noteGlobal(callee.name),
    CallExpression({ callee }) {
      if (callee.type === "Identifier") noteGlobal(callee.name);
      if (callee.type !== "MemberExpression" || callee.computed) return;
      const { name } = callee.property;
      if (NAMESAKES.get(name)?.every((member) => lacks(target, member))) missing.add(`.${name}()`);
    },
    MemberExpression({ object, property, computed }) {
      if (object.type !== "Identifier" || computed) return;
      noteGlobal(object.name);
      const members = INTERFACES[object.name] ?? INTERFACES[capitalised(object.name)];
      const member = members?.[`${property.name}_static`] ?? members?.[property.name];
      if (lacks(target, member)) missing.add(`${object.name}.${property.name}`);
    },
  });
  for (const code of scripts) visitor.visit(parseSync("script.js", code).program);
  return [...missing].filter((name) => !own.has(name));
}

/** `navigator` is a `Navigator`, and so on. */
function capitalised(name: string) {
  return name[0].toUpperCase() + name.slice(1);
}

export function missingFromStyles(code: string, target: Target) {
  const functions = { ...css.types, ...css.types.color, ...css.types.gradient };
  const kinds: [RegExp, (...names: string[]) => unknown][] = [
    [/(?<=[{;])([a-z-]+):/g, (name) => css.properties[name]],
    [/(?<=[{;])([a-z-]+):([a-z-]+)/g, (name, value) => css.properties[name]?.[value]],
    [/@([a-z-]+)/g, (name) => css["at-rules"][name]],
    [/:([a-z-]+)(?=[^;}]*\{)/g, (name) => css.selectors[name]],
    [/([a-z-]+)\(/g, (name) => functions[name]],
  ];
  const missing = kinds.flatMap(([pattern, lookUp]) =>
    [...code.matchAll(pattern)].filter(([, ...names]) => lacks(target, lookUp(...names))),
  );
  return [...new Set(missing.map(([text]) => text))];
}
