/** The inspector: it prepares its own copy of the examples and answers the views' queries. */

import { serve } from "../../../lib/worker/server.ts";
import type { Moment, TrainingData } from "../../session.ts";
import { loadSource } from "../../shared/load-data.ts";
import { type Queries, queries } from "./queries.ts";
import { Specimens, type Subject } from "./specimens.ts";

interface News {
  data: TrainingData | null;
  moment: Moment | null;
}

let data: TrainingData;
let moment: Moment;
let specimens: Promise<Specimens> | null = null;

async function ask(news: News, name: keyof Queries, input: unknown[]): Promise<unknown> {
  if (news.data) [data, specimens] = [news.data, null];
  if (news.moment) moment = news.moment;
  specimens ??= load(data);
  // Spread before the wait, during which a later query may bring another moment.
  const subject: Subject = { ...moment, specimens: await specimens };
  const query = queries[name] as (subject: Subject, ...input: unknown[]) => unknown;
  return query(subject, ...input);
}

async function load({ source, settings, preparation }: TrainingData): Promise<Specimens> {
  try {
    return await Specimens.prepare(await loadSource(source), settings, preparation);
  } catch (error) {
    specimens = null;
    throw error;
  }
}

export interface InspectorApi {
  ask: typeof ask;
}

serve({ ask } satisfies InspectorApi);
