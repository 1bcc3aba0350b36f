/** Writing to a terminal. Results go to stdout; all else goes to stderr. */

import { closeSync } from "node:fs";
import { isatty } from "node:tty";
import { getSystemErrorMap } from "node:util";

const PROGRESS_INTERVAL_MS = process.stderr.isTTY ? 100 : 2000;
const SECOND_MS = 1000;
/** After this long, progress tells the time too. */
const LONG_SECONDS = 5;
const ERASE_LINE = "\r\x1b[K";

let lastProgress = Number.NEGATIVE_INFINITY;

/** Neither success nor a verdict of `check`. */
const RESULT_LOST = 2;

/**
 * Lets the work go on when nobody reads the notes any more, as after `2>&1 | head -1` or in a
 * closed terminal. A result that cannot be written is an error, which `console.log` would hide.
 */
export function watchStreams(): void {
  let failure: Error | null = null;
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error) => {
    failure = error;
  });
  process.on("exit", (status) => {
    // After `--help` the process ends before the event comes.
    failure ??= process.stdout.errored;
    if (!failure) return;
    note(`error: Cannot write to standard output: ${causeOf(failure)}.`);
    process.exitCode = Math.max(status, RESULT_LOST);
  });
  // Node restores each terminal's modes as it ends, and aborts if that terminal has been closed.
  for (const terminal of [0, 1, 2].filter(isatty)) {
    process.on("exit", () => isatty(terminal) || closeSync(terminal));
  }
}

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
  const seconds = Math.floor(lastProgress / SECOND_MS);
  if (seconds >= LONG_SECONDS) text += ` (${seconds} s)`;
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(ERASE_LINE + printable(text).slice(0, (columns || 80) - 1));
  else note(text);
}

/** Calls `show` until the result is called, for work whose steps may take many seconds. */
export function keepShowing(show: () => void): () => void {
  const timer = setInterval(show, SECOND_MS);
  return () => clearInterval(timer);
}

/** The cause in words, without the code and the call that Node puts round a system error. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
