/** What the training examples are called. */

export interface Naming {
  /** One for each example of the source. Without them, an example is called by its number there. */
  names: readonly string[] | null;
  /** Each training example's place in the source, where they are a sample of it. */
  picked?: readonly number[];
}

export type NameOf = (example: number) => string;

export function namesOf({ names, picked }: Naming): NameOf {
  return (example) => {
    const place = picked?.[example] ?? example;
    return names?.[place] ?? `#${place + 1}`;
  };
}
