// The parts of the page that keep something between frames: a scroll position, or what the reader has typed.

/** The source of the running line, and the calls that led to it. */
class SourcePane {
  /** @type {Record<string, string[]>} Each line as HTML, from the book's highlighter. */
  course = {};
  /** @type {Files} The reader's own text, which comes first. */
  #own = {};
  #file = "";

  constructor() { new ResizeObserver(() => this.#reveal()).observe(find("#code")); }

  /** @param {Files} files */
  set own(files) {
    [this.#own, this.#file] = [files, ""];
    find("#code").replaceChildren();
  }

  /** @param {string} file */
  #lines(file) {
    const own = this.#own[file]?.split("\n").map((text) => box("span", "line", text));
    return own ?? (this.course[file] ?? []).map((html) => Object.assign(box("span", "line"), { innerHTML: html }));
  }

  /**
   * Names a callback. One that has no name goes by its text, if that is short.
   * @param {Place | null} [callback]
   */
  name(callback) {
    if (!callback?.file) return callback?.func ?? "–";
    const line = this.#own[callback.file]?.split("\n")[callback.line - 1]
      ?? Object.assign(element("span"), { innerHTML: this.course[callback.file]?.[callback.line - 1] ?? "" }).textContent;
    const literal = line?.match(/func\([^)]*\) \{ ?(.{0,30}?) ?\}/);
    return literal ? literal[1] || literal[0] : callback.func;
  }

  /**
   * @param {Place[]} stack
   * @param {Place | undefined} place
   */
  show(stack, place = stack.findLast(({ plumbing }) => !plumbing)) {
    const code = find("#code");
    const file = Object.assign(element("span", place?.file.replace(/^step[^/]+\//, "") ?? "No line is running."), { title: place?.file ?? "" });
    find("#stack").replaceChildren(file, ...stack.map((caller, depth) =>
      Object.assign(box("button", "quiet", caller.func), {
        ariaCurrent: String(caller === place),
        onclick: () => {
          this.show(stack, caller);
          find("#stack").querySelectorAll("button")[depth].focus();
        },
      })));
    code.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!place) return;
    if (this.#file !== place.file) code.replaceChildren(...this.#lines(place.file));
    this.#file = place.file;
    code.children[place.line - 1]?.setAttribute("aria-current", "true");
    this.#reveal();
  }

  #reveal() {
    const code = find("#code"), line = code.querySelector("[aria-current]");
    if (!(line instanceof HTMLElement)) return;
    // The code stays still for as long as the line is well in view.
    const top = line.offsetTop - code.scrollTop, margin = 2 * line.offsetHeight;
    if (top < margin || top > code.clientHeight - 2 * margin) code.scrollTop = line.offsetTop - code.clientHeight / 3;
  }
}

/**
 * A button that is off keeps its place and its focus.
 * @param {Element} button
 * @param {boolean | undefined} on
 */
function enable(button, on) { button.ariaDisabled = String(!on); }

/**
 * @param {Element} button
 * @param {() => void} action
 */
function onPress(button, action) {
  button.addEventListener("click", (event) => {
    event.preventDefault();
    if (button.ariaDisabled !== "true") action();
  });
}

/** The reader's clients. */
class ClientsPane {
  #act;
  redis = false;

  /** @param {(move: string) => void} act */
  constructor(act) {
    this.#act = act;
    for (const button of find("#clients").querySelectorAll("button")) onPress(button, () => act(button.dataset.move ?? ""));
  }

  clear() { find("#cards").replaceChildren(); }

  /** @param {Frame} frame */
  show({ clients = [], offers = [], clock = 0, next = "" }) {
    for (const button of find("#clients").querySelectorAll("button")) {
      if (button.dataset.move) enable(button, offers.includes(button.dataset.move.split(":")[0]));
    }
    find("#clock").textContent = `The time is ${clock} ms.`;
    find("[data-move=connect]").textContent = `Connect ${next}`;
    const cards = find("#cards");
    while (cards.children.length > clients.length) cards.lastElementChild?.remove();
    for (const [i, client] of clients.entries()) this.#update(cards.children[i] ?? cards.appendChild(this.#card(client.name)), client);
  }

  /** @param {string} name */
  #card(name) {
    const card = /** @type {HTMLElement} */ (/** @type {HTMLTemplateElement} */ (find("#card")).content.children[0].cloneNode(true));
    const [input] = card.querySelectorAll("input");
    card.ariaLabel = card.querySelectorAll("b")[0].textContent = name;
    input.ariaLabel = `What ${name} sends`;
    input.placeholder = this.redis ? "PING" : "hello";
    if (this.redis) input.setAttribute("list", "commands");
    for (const button of card.querySelectorAll("button")) {
      onPress(button, () => {
        if (button.value !== "send") return this.#act(`${button.value}:${name}`);
        this.#act(`send:${name}:${input.value || input.placeholder}`);
        input.value = "";
      });
    }
    return card;
  }

  /**
   * @param {Element} card
   * @param {Caller} client
   */
  #update(card, { state, talk = [], offers = [] }) {
    const gone = offers.length === 0;
    if (gone && card.contains(document.activeElement)) find("#step").focus({ preventScroll: true });
    card.classList.toggle("gone", gone);
    card.querySelectorAll("small")[0].textContent = state;
    card.querySelectorAll("ol")[0].replaceChildren(...talk.map(({ sent, text }) =>
      box("li", sent ? "sent" : "heard", element("small", sent ? "sent" : "got"), element("code", text))));
    for (const button of card.querySelectorAll("button")) {
      if (button.value === "stop" || button.value === "resume") {
        [button.value, button.textContent] = offers.includes("resume") ? ["resume", "Read again"] : ["stop", "Stop reading"];
      }
      enable(button, offers.includes(button.value));
    }
  }
}

/** A chapter's missions. It shows one at a time. */
class MissionsPane {
  /** @type {Set<string>} By title and chapter. */
  #done = new Set();
  /** @type {Lesson | undefined} */
  #lesson;
  #chosen = 0;

  get mission() { return this.#lesson?.missions[this.#chosen]; }

  /** @param {Lesson} [lesson] */
  open(lesson) {
    find("#missions").hidden = !lesson;
    if (lesson === this.#lesson) return;
    [this.#lesson, this.#chosen] = [lesson, 0];
    find("#mission-tabs").replaceChildren(element("span", "Missions"), ...(lesson?.missions ?? []).map(({ title }, i) =>
      Object.assign(element("button", title), { onclick: () => this.#choose(i) })));
    this.#choose(0);
  }

  /** @param {Frame} frame */
  notice({ done = [] }) {
    for (const i of this.#lesson ? done : []) {
      if (this.#done.has(this.#key(i))) continue;
      this.#done.add(this.#key(i));
      // One that is done on the way to another gets its tick, and does not interrupt.
      this.#choose(this.#done.has(this.#key(this.#chosen)) ? i : this.#chosen);
    }
  }

  /** @param {number} i */
  #key(i) { return `${this.#lesson?.chapter} ${i}`; }

  /** @param {number} chosen */
  #choose(chosen) {
    this.#chosen = chosen;
    for (const [i, tab] of find("#mission-tabs").querySelectorAll("button").entries()) {
      tab.ariaCurrent = String(i === chosen);
      tab.classList.toggle("done", this.#done.has(this.#key(i)));
    }
    const { task = "", moral = "" } = this.mission ?? {};
    find("#mission-text").replaceChildren(...(this.#done.has(this.#key(chosen)) ? [element("b", "Done. "), moral] : [task]));
  }
}
