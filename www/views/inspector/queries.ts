/** All that a view can ask of the inspector. Each query takes the context, then its own input. */

import * as reconstruction from "../reconstruction/queries.ts";
import * as unit from "../unit/queries.ts";
import * as walkthrough from "../walkthrough/queries.ts";
import * as shared from "./shared-queries.ts";

export const queries = { ...shared, ...walkthrough, ...unit, ...reconstruction };
export type Queries = typeof queries;
