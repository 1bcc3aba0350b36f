/** Answers that depend on the examples and not on the model. */

import type { TrainingData } from "../../run/messages.ts";
import type { FigureContext } from "../panel.ts";

/** `ask`, called again only for other data or after it has failed. */
export function oncePerData<Answer>(ask: (context: FigureContext) => Promise<Answer>) {
  const answers = new WeakMap<TrainingData, Promise<Answer>>();
  return (context: FigureContext): Promise<Answer> => {
    const known = answers.get(context.data);
    if (known) return known;
    const answer = ask(context);
    answers.set(context.data, answer);
    answer.catch(() => answers.delete(context.data));
    return answer;
  };
}

export const namingOf = oncePerData(({ inspect }) => inspect("naming"));
