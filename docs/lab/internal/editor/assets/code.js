// @ts-check

/** A text area with line numbers, marks, and the few keys that Go code needs. */
class CodeBox {
  #area;
  #numbers;
  #marks;
  #leaving = false;

  /**
   * @param {HTMLElement} box
   * @param {{changed(text: string): void, submit(): void}} listener
   */
  constructor(box, listener) {
    this.#area = /** @type {HTMLTextAreaElement} */ (box.querySelector("textarea"));
    this.#numbers = /** @type {HTMLElement} */ (box.querySelector("[data-part=numbers]"));
    this.#marks = /** @type {HTMLElement} */ (box.querySelector("[data-part=marks]"));
    this.#area.addEventListener("input", () => {
      this.#count();
      listener.changed(this.#area.value);
    });
    this.#area.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) listener.submit();
      else if (!this.#press(event)) return;
      event.preventDefault();
    });
  }

  /**
   * @param {string} text
   * @param {boolean} fixed Whether it is only for reading.
   */
  show(text, fixed) {
    Object.assign(this.#area, { value: text, readOnly: fixed });
    this.#area.setSelectionRange(0, 0);
    this.#area.parentElement?.scrollTo(0, 0);
    this.#count();
  }

  /**
   * Replaces the text in a way that can be undone, and stays on the same line.
   * @param {string} text
   */
  replace(text) {
    if (text === this.#area.value) return;
    const line = this.#area.value.slice(0, this.#area.selectionStart).split("\n").length;
    this.#area.focus({ preventScroll: true });
    this.#area.select();
    this.#insert(text);
    this.go(line, 0);
  }

  /** @param {number[]} lines */
  mark(lines) {
    this.#marks.replaceChildren(...lines.map((line) => {
      const band = document.createElement("div");
      band.style.setProperty("--line", String(line));
      return band;
    }));
  }

  /**
   * Scrolls to a place and puts the caret there.
   * @param {number} line
   * @param {number} column As in a Problem.
   */
  go(line, column) {
    const lines = this.#area.value.split("\n"), text = lines[line - 1] ?? "";
    const before = column ? new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, column - 1)) : CodeBox.#indent(text);
    const at = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, before.length);
    this.#area.setSelectionRange(at, at);
    const box = /** @type {HTMLElement} */ (this.#area.parentElement);
    box.scrollTop = (this.#area.offsetHeight * line) / this.#area.rows - box.clientHeight / 2;
  }

  focus() {
    this.#area.focus({ preventScroll: true });
    this.#area.parentElement?.scrollIntoView({ block: "nearest" });
  }

  #count() {
    const lines = this.#area.value.split("\n").length;
    this.#area.rows = lines + 1; // one more, for the scroll bar
    this.#numbers.textContent = Array.from({ length: lines }, (_, i) => i + 1).join("\n");
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was ours.
   */
  #press({ key, shiftKey, isComposing }) {
    const leaving = this.#leaving, { value, selectionStart: start, selectionEnd: end } = this.#area;
    if (key !== "Shift") this.#leaving = key === "Escape";
    if (this.#area.readOnly || isComposing) return false;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1, before = value.slice(lineStart, start);
    if (key === "Enter") {
      this.#insert(`\n${CodeBox.#indent(before)}${/[{(:]$/.test(before) ? "\t" : ""}`);
    } else if (key === "}" && /^\t+$/.test(before)) {
      this.#area.selectionStart--;
      this.#insert("}");
    } else if (key !== "Tab" || leaving) {
      return false;
    } else if (start === end && !shiftKey) {
      this.#insert("\t");
    } else {
      const shifted = value.slice(lineStart, end).replace(shiftKey ? /^\t/gm : /^(?=.)/gm, shiftKey ? "" : "\t");
      this.#area.selectionStart = lineStart;
      this.#insert(shifted);
      if (start !== end) this.#area.selectionStart = lineStart;
    }
    return true;
  }

  /**
   * Only execCommand keeps the browser's own undo working.
   * @param {string} text
   */
  #insert(text) {
    document.execCommand("insertText", false, text);
    // Unlike typing, that does not keep the caret in view.
    const box = /** @type {HTMLElement} */ (this.#area.parentElement);
    const line = this.#area.value.slice(0, this.#area.selectionEnd).split("\n").length;
    box.scrollTop = Math.max(box.scrollTop, (this.#area.offsetHeight * (line + 1)) / this.#area.rows - box.clientHeight);
  }

  /** @param {string} line */
  static #indent(line) { return line.slice(0, line.length - line.trimStart().length); }
}
