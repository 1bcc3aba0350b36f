/** `crypto.randomUUID` is missing on plain HTTP, as when a class opens the teacher's machine. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
