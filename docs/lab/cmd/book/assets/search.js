// The search box, and showing the match on the page that it leads to.
"use strict";

const mostResults = 30;

/**
 * Matches text as a searcher means it: in any case, with curly quotes or straight,
 * and with or without hyphens inside a word.
 * @param {string} text
 * @returns {RegExp}
 */
function pattern(text) {
  /** @param {string} letter */
  const source = (letter) => ({ "'": "['‘’]", '"': '["“”]' })[letter] ?? letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const words = text.split(/\s+/).map((word) => [...word.replace(/\b-\b/g, "")].map(source).join("-?"));
  return new RegExp(words.join("[\\s-]+"), "gi");
}

/**
 * @param {string} query
 * @returns {string[]} its quoted phrases, and its words less the punctuation around them
 */
function termsOf(query) {
  const straight = query.replace(/[“”]/g, '"').replace(/[‘’]/g, "'");
  return [...straight.matchAll(/"([^"]*)"?|(?<!\S)'([^']*)'(?!\S)|\S+/g)]
    .map(([word, double, single]) => (double ?? single ?? word.replace(/^[('`]+|[()'`,.?!:;]+$/g, "")).trim())
    .filter(Boolean);
}

/**
 * @param {string[]} terms
 * @returns {RegExp[]} a pattern for all of them in a row, and then one for each
 */
function patternsOf(terms) {
  return [terms.join(" "), ...terms].map(pattern);
}

/**
 * Scores a section that holds every term; a term in its heading counts most.
 * @param {Section} section
 * @param {RegExp[]} patterns
 * @returns {number}
 */
function score({ heading, text }, patterns) {
  const [whole, ...each] = patterns.map(
    (one) => (heading.match(one) ? 10 : 0) + Math.min(text.match(one)?.length ?? 0, 5),
  );
  if (each.includes(0)) return 0;
  const isTheSubject = heading.replace(patterns[0], "") === "";
  return each.reduce((sum, points) => sum + points, 0) + (whole > 0 ? 10 : 0) + (isTheSubject ? 10 : 0);
}

/**
 * @param {string} text
 * @param {RegExp[]} patterns
 * @returns {[number, number]} where the first pattern that matches starts and ends; both 0 if none does
 */
function locate(text, patterns) {
  for (const one of patterns) {
    const [match] = text.matchAll(one);
    if (match) return [match.index, match.index + match[0].length];
  }
  return [0, 0];
}

/**
 * @param {string} text
 * @param {RegExp[]} patterns
 * @returns {HTMLElement} the text around the match
 */
function excerpt(text, patterns) {
  const [start, end] = locate(text, patterns);
  const before = start > 60 ? text.slice(start - 60, start).replace(/^\S*/, "…") : text.slice(0, start);
  const after = text.length > end + 110 ? text.slice(end, end + 110).replace(/\S*$/, "…") : text.slice(end);
  return element("span", before, element("mark", text.slice(start, end)), after);
}

/** @param {string} query */
function search(query) {
  const terms = termsOf(query);
  const patterns = patternsOf(terms);
  const found = (terms.length > 0 ? searchIndex : [])
    .map((section) => ({ section, points: score(section, patterns) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points);

  const items = found.slice(0, mostResults).map(({ section }) => {
    const page = section.page === section.heading ? "" : section.page;
    const link = element("a", element("strong", section.heading), element("small", page), excerpt(section.text, patterns));
    const target = new URL(root.dataset.top + section.url, location.href);
    target.searchParams.set("find", query);
    link.href = target.href;
    return element("li", link);
  });
  find("#search-dialog ol").replaceChildren(...items);
  const shown = found.length > mostResults ? `, best ${mostResults} shown` : "";
  find("#search-dialog p").textContent = terms.length > 0 ? `${found.length} found${shown}` : "";
}

/** @returns {Text[]} the text of the section or glossary row that the address names */
function textOfSection() {
  const walker = document.createTreeWalker(find("article"), NodeFilter.SHOW_TEXT);
  const start = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  walker.currentNode = start ?? walker.root;
  const nodes = [];
  while (walker.nextNode()) {
    const holder = walker.currentNode.parentElement;
    if ((holder?.closest("h2, h3, h4, tr[id]") ?? start) !== start) break;
    if (!holder?.closest("figcaption, button")) nodes.push(/** @type {Text} */ (walker.currentNode));
  }
  return nodes;
}

// Marks what the reader searched for, unfolds it, and scrolls to it.
function showMatch() {
  const terms = termsOf(new URLSearchParams(location.search).get("find") ?? "");
  if (terms.length === 0) return;
  for (const old of document.querySelectorAll("article mark")) old.replaceWith(...old.childNodes);
  const nodes = textOfSection();
  let [start, end] = locate(nodes.map((node) => node.data).join(""), patternsOf(terms));
  const marks = [];
  for (const node of nodes) {
    const length = node.length;
    if (start < length && end > 0) {
      const part = node.splitText(Math.max(start, 0));
      part.splitText(Math.min(end, length) - Math.max(start, 0));
      marks.push(element("mark", part.data));
      part.replaceWith(marks[marks.length - 1]);
    }
    [start, end] = [start - length, end - length];
  }
  // A match in a summary shows already, and the answer below it should stay folded.
  const inner = marks[0]?.closest("summary")?.parentElement?.parentElement ?? marks[0];
  for (let fold = inner?.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  marks[0]?.scrollIntoView({ block: "center" });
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
    const link = /** @type {HTMLElement} */ (event.target).closest("a");
    if (event.target === dialog || link) dialog.close();
    // Another result of the same search on this page loads nothing.
    if (link?.href.split("#")[0] === location.href.split("#")[0]) setTimeout(showMatch);
  });
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...dialog.querySelectorAll("a")];
    const at = stops.findIndex((stop) => stop.matches(":focus"));
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter") stops[Math.max(at, 1)]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
}

setUpSearch();
// By the frame after loading, the browser has scrolled to the section and the cues are in.
addEventListener("load", () => requestAnimationFrame(showMatch));
