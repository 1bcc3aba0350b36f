/** Writing to a terminal. Results go to stdout; all else goes to stderr. */

import { getSystemErrorMap } from "node:util";

const PROGRESS_INTERVAL_MS = process.stderr.isTTY ? 100 : 2000;
const ERASE_LINE = "\r\x1b[K";

let lastProgress = Number.NEGATIVE_INFINITY;

/** Escapes control characters, so that a file's name can neither break a line nor move the cursor. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function note(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? ERASE_LINE : ""}${printable(text)}\n`);
}

/** Rewrites one line of a terminal, and adds a line now and then to a log. */
export function progress(text: string): void {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(ERASE_LINE + printable(text).slice(0, (columns || 80) - 1));
  else note(text);
}

/** The cause in words, without the code and the call that Node puts round a system error. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
