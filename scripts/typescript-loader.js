/** For `node --import`. Unlike the `tsx` command, it reaches worker threads too. */

import { register } from "tsx/esm/api";

register();
