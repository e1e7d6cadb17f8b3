// @ts-check

/**
 * Makes an element. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
function editorElement(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The line of status under the code, and the findings below it. */
class Results {
  /** @type {Record<string, string>} */
  static #marks = { passes: "✓", skipped: "–", "to do": "✗" };
  #status;
  #list;
  #visit;

  /**
   * @param {HTMLElement} status
   * @param {HTMLElement} list
   * @param {(problem: Problem) => void} visit
   */
  constructor(status, list, visit) {
    this.#status = status;
    this.#list = list;
    this.#visit = visit;
  }

  /** @param {string} doing */
  progress(doing) {
    this.#status.textContent = doing && `${doing}…`;
    delete this.#status.dataset.good;
  }

  clear() {
    this.progress("");
    this.#list.replaceChildren();
  }

  /**
   * @param {Finding} finding
   * @param {...HTMLElement} more
   */
  show({ good, summary, facts = [], problems = [], details }, ...more) {
    this.#status.textContent = summary;
    this.#status.dataset.good = String(good);
    const rows = facts.map(({ Name, Status }) => {
      const mark = editorElement("span", { role: "img", ariaLabel: Status }, Results.#marks[Status]);
      const row = editorElement("li", {}, mark, Status === "skipped" ? `${Name} (skipped)` : Name);
      row.dataset.status = Status;
      return row;
    });
    // A long list would push the failure out of sight.
    const earlier = rows.splice(0, !good && rows.length > 4 ? rows.length - 1 : 0);
    this.#list.replaceChildren(
      ...(earlier.length ? [editorElement("details", {},
        editorElement("summary", {}, `The ${earlier.length} checks before this one`), editorElement("ul", {}, ...earlier))] : []),
      ...(rows.length ? [editorElement("ul", {}, ...rows)] : []),
      ...problems.map((problem) => editorElement("button", { className: "editor-problem", onclick: () => this.#visit(problem) },
        `${problem.file.split("/").pop()}:${problem.line}: ${problem.text}`)),
      ...(details ? [editorElement("pre", { tabIndex: 0 }, ...Results.#linked(details))] : []),
      ...more);
  }

  /**
   * Makes links of the chapters to which a check sends the reader.
   * @param {string} text
   */
  static #linked(text) {
    return text.split(/(docs\/[\w-]+\.md(?:#[\w-]+)?)/).map((part, i) =>
      i % 2 ? editorElement("a", { href: part.replace("docs", "..").replace(".md", ".html"), target: "_blank" }, part) : part);
  }
}
