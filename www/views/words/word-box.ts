/** A box to type a word in. Beside it are words to try, or words like an unknown one. */

import { formatCount } from "../../../lib/format.ts";
import { button, element } from "../../shared/dom.ts";
import { findWord, suggestWords } from "./lookup.ts";
import "./word-box.css";

/** Each has several meanings. */
const WORDS_TO_TRY = ["mouse", "cloud", "pitch", "cell", "Amazon"];

export class WordBox {
  private readonly input = element("input", {
    type: "text",
    value: WORDS_TO_TRY[0],
    placeholder: "Type a word",
    "aria-label": "Word",
    maxlength: 40,
    autocapitalize: "none",
    autocomplete: "off",
    spellcheck: "false",
  });
  private readonly hint = element("span", { class: "word-hint", role: "status" });
  private words: readonly string[] = [];
  /** The place of the last known word that was typed. */
  place = 0;

  constructor(
    container: HTMLElement,
    private readonly onPick: () => void,
  ) {
    container.classList.add("word-box");
    container.append(this.input, this.hint);
    this.input.addEventListener("input", () => this.read());
  }

  setWords(words: readonly string[]): void {
    if (words === this.words) return;
    this.words = words;
    this.read(false);
  }

  private read(isNews = true): void {
    const { words } = this;
    if (words.length === 0) return;
    const typed = this.input.value.trim();
    const place = findWord(words, typed);
    if (place >= 0) this.place = place;

    if (typed === "" || words[place] === typed) {
      this.offer(
        "Try",
        WORDS_TO_TRY.filter((word) => words.includes(word)),
      );
    } else if (place >= 0) {
      this.offer("It is here in another letter case:", [words[place]]);
    } else {
      const alike = suggestWords(words, typed);
      const unknown = `Not among these ${formatCount(words.length)} words.`;
      this.offer(alike.length > 0 ? `${unknown} Try` : unknown, alike);
    }
    if (isNews && place >= 0) this.onPick();
  }

  private offer(text: string, words: string[]): void {
    // The same buttons stay, so that one of them keeps the focus.
    if (this.hint.textContent === [text, ...words].join(" ")) return;
    const choose = (word: string) => () => {
      const hadFocus = this.hint.contains(document.activeElement);
      this.input.value = word;
      this.read();
      if (hadFocus && !this.hint.contains(document.activeElement)) this.input.focus();
    };
    const buttons = words.flatMap((word) => [
      " ",
      button(word, choose(word), { class: "text-link" }),
    ]);
    this.hint.replaceChildren(text, ...buttons);
  }
}
