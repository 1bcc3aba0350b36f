/** All that a view can ask of the inspector. Each query takes the context, then its own input. */

import * as planted from "../planted/queries.ts";
import * as reconstruction from "../reconstruction/queries.ts";
import * as unit from "../unit/queries.ts";
import * as unitList from "../unit-list/queries.ts";
import * as walkthrough from "../walkthrough/queries.ts";
import * as words from "../words/queries.ts";
import * as shared from "./shared-queries.ts";

export const queries = {
  ...shared,
  ...walkthrough,
  ...unit,
  ...reconstruction,
  ...unitList,
  ...words,
  ...planted,
};
export type Queries = typeof queries;
