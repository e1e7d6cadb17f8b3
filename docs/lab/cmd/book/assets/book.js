// @ts-check
"use strict";

/** @typedef {{page: string, heading: string, url: string, text: string}} Section */

const root = document.documentElement;
const mostResults = 30;

// Before the first paint, so that a dark page does not flash white.
root.dataset.theme = localStorage.getItem("theme") ?? "";

/**
 * @param {string} selector
 * @returns {HTMLElement}
 */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Makes an element. Strings among the children stay text.
 * @param {string} tag
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Drops the differences that a searcher does not mean: case, and curly quotes.
 * @param {string} text
 * @returns {string} of the same length
 */
function plain(text) {
  return text.toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

/**
 * Scores a section that holds every word; a word in its heading counts most.
 * @param {Section} section
 * @param {string[]} words
 * @returns {number}
 */
function score(section, words) {
  const heading = plain(section.heading);
  const text = plain(section.text);
  let total = words.length > 1 && `${heading} ${text}`.includes(words.join(" ")) ? 10 : 0;
  for (const word of words) {
    const points = (heading.includes(word) ? 10 : 0) + Math.min(text.split(word).length - 1, 5);
    if (points === 0) return 0;
    total += points;
  }
  return total;
}

/**
 * @param {string} text
 * @param {string[]} words
 * @returns {HTMLElement} the text around the first of the words to appear in it
 */
function excerpt(text, words) {
  const lower = plain(text);
  const word = [words.join(" "), ...words].find((w) => lower.includes(w)) ?? "";
  const start = lower.indexOf(word);
  const end = start + word.length;
  const before = start > 60 ? text.slice(start - 60, start).replace(/^\S*/, "…") : text.slice(0, start);
  const after = text.length > end + 110 ? text.slice(end, end + 110).replace(/\S*$/, "…") : text.slice(end);
  return element("span", before, element("mark", text.slice(start, end)), after);
}

/** @param {string} query */
function search(query) {
  /** @type {Section[]} */
  // @ts-expect-error: search-index.js declares it.
  const sections = searchIndex;
  const words = plain(query).split(/\s+/).filter(Boolean);
  const found = sections
    .map((section) => ({ section, points: score(section, words) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points);

  const items = found.slice(0, mostResults).map(({ section }) => {
    const page = section.page === section.heading ? "" : section.page;
    const link = element("a", element("strong", section.heading), element("small", page), excerpt(section.text, words));
    link.setAttribute("href", root.dataset.top + section.url);
    return element("li", link);
  });
  find("#search-dialog ol").replaceChildren(...items);
  const shown = found.length > mostResults ? `, best ${mostResults} shown` : "";
  find("#search-dialog p").textContent = words.length > 0 ? `${found.length} found${shown}` : "";
}

function setUpSearch() {
  const dialog = /** @type {HTMLDialogElement} */ (find("#search-dialog"));
  const input = /** @type {HTMLInputElement} */ (find("#search-dialog input"));
  const open = () => {
    dialog.showModal();
    input.select();
  };
  find("#search-button").addEventListener("click", open);
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !dialog.open) {
      event.preventDefault();
      open();
    }
  });
  input.addEventListener("input", () => search(input.value));
  dialog.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target === dialog || target.closest("a")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...dialog.querySelectorAll("a")];
    const at = stops.findIndex((stop) => stop === document.activeElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter") stops[Math.max(at, 1)]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
}

function setUpMenu() {
  const button = find("#menu-button");
  button.addEventListener("click", () => {
    button.ariaExpanded = String(button.ariaExpanded !== "true");
  });
  for (const away of ["#book-menu", "main"]) {
    find(away).addEventListener("click", () => {
      button.ariaExpanded = "false";
    });
  }
  const current = document.querySelector("#book-menu [aria-current]");
  if (current instanceof HTMLElement) find("#book-menu").scrollTop = current.offsetTop - innerHeight / 2;
}

document.addEventListener("DOMContentLoaded", () => {
  find("#theme-button").addEventListener("click", switchTheme);
  setUpMenu();
  setUpSearch();
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  for (const answer of document.querySelectorAll("details")) answer.open = true;
});
