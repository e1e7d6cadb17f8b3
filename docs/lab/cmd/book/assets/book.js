// What every page does: theme, menu, copy buttons, cues and printing. It is a plain
// script, as a page opened from a file may not load modules.
"use strict";

const root = document.documentElement;

/**
 * @param {string} selector
 * @returns {HTMLElement}
 */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Makes an element. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // The browser refuses storage, so a theme lasts only for this page.
  }
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  withStorage((storage) => storage.setItem("theme", theme));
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

/**
 * @param {Element} listing
 * @returns {string} of a terminal, its commands, or failing that its input; of a diff, the new code
 */
function textToCopy(listing) {
  /** @param {string} selector */
  const texts = (selector) =>
    [...listing.querySelectorAll(selector)].map((part) => (part.matches(".gap") ? "// ...\n" : part.textContent));
  // At its prompt, zsh takes a comment for more arguments.
  if (listing.matches(".shell")) return texts(".line").join("").replace(/(^|[ \t]+)# .*/gm, "").trim();
  if (!listing.matches(".console")) return texts(".line:not(.removed)").join("").trimEnd();
  return texts(listing.querySelector(".command") ? ".command .typed" : ".input .typed").join("\n");
}

/**
 * navigator.clipboard is missing when a room reads the book over plain HTTP.
 * @param {string} text
 * @returns {boolean} whether it was copied
 */
function copy(text) {
  const holder = element("textarea", text);
  holder.readOnly = true; // or a phone would show its keyboard
  holder.style.cssText = "position: fixed; top: 0; opacity: 0";
  document.body.append(holder);
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  return copied;
}

function setUpCopying() {
  for (const listing of document.querySelectorAll(".listing")) {
    if (textToCopy(listing) === "") continue;
    const button = element("button", "Copy");
    button.className = "copy";
    button.ariaLive = "polite";
    button.addEventListener("click", () => {
      button.textContent = copy(textToCopy(listing)) ? "Copied" : "Not copied";
      button.focus();
      setTimeout(() => button.replaceChildren("Copy"), 1500);
    });
    listing.append(button);
  }
}

// A phone shows no scroll bars, so nothing else says that there is more.
function setUpCues() {
  const observer = new ResizeObserver((entries) => {
    const boxes = entries.map(({ target }) => ({ target, wide: target.scrollWidth > target.clientWidth + 1 }));
    // A cue changes its box's height, which an observer may not do at once.
    requestAnimationFrame(() => {
      for (const { target, wide } of boxes) {
        const cue = target.querySelector(":scope > .cue");
        if (!wide) cue?.remove();
        else if (!cue) target.prepend(Object.assign(element("div"), { className: "cue" }));
      }
    });
  });
  for (const box of document.querySelectorAll("pre, .table, .picture")) observer.observe(box);
}

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  for (const fold of document.querySelectorAll("details:not([open])")) {
    fold.toggleAttribute("open", true);
    addEventListener("afterprint", () => fold.removeAttribute("open"), { once: true });
  }
});

// Before the first paint, so that a dark page does not flash white.
withStorage((storage) => {
  root.dataset.theme = storage.getItem("theme") ?? "";
});

document.addEventListener("DOMContentLoaded", () => {
  find("#theme-button").addEventListener("click", switchTheme);
  if (document.querySelector("#book-menu")) setUpMenu();
  setUpCopying();
  setUpCues();
});
