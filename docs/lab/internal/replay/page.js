
/**
 * These mirror the Go types story.Frame, story.Story, replay.packed and replay.data.
 * @typedef {"work"|"wake"|"sleep"|"still"|"spin"|"signal"|"end"} Mood
 * @typedef {{act: number, mood: Mood, call: string, result?: string, says: string,
 *   calls?: number, handed?: number, named?: string[],
 *   changes?: Record<string, string>, ready?: Record<string, string>}} Frame
 * @typedef {{name: string, title: string, descriptors: string[], frames: Frame[]}} Story
 * @typedef {Omit<Story, "frames"> & {frames: number[]}} Packed
 * @typedef {{acts: string[], frames: Frame[], stories: Packed[], first: string, beside: Record<string, string>}} Data
 *
 * A position is one press of Next. Each act has as many as the longer of the
 * two stories needs, which keeps them in step.
 * @typedef {{act: number, offset: number}} Position
 * @typedef {{element: HTMLElement, picker: HTMLSelectElement, story?: Story}} Pane
 */

const PLAY_INTERVAL_MS = 1800;

/** @type {Record<Mood, string>} */
const MOODS = {
  work: "working", wake: "working", sleep: "asleep", still: "asleep",
  spin: "spinning", signal: "signalled", end: "ended",
};

/** @type {Record<string, string>} */
const STATES = {
  absent: "not open", queued: "in queue", open: "open", closed: "closed",
  read: "wants read", write: "wants write", "read+write": "wants both",
};

/** @type {Record<string, string>} */
const READINESS = { read: "readable", write: "writable", "read+write": "both ready" };

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function find(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/**
 * Traced bytes reach the page only through textContent, so they stay text.
 * @param {string} tag
 * @param {string} text
 */
function make(tag, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

/** @type {Data} */
const data = JSON.parse(find("#data").textContent ?? "");
/** @type {Story[]} */
const stories = data.stories.map((story) => ({ ...story, frames: story.frames.map((i) => data.frames[i]) }));
const scrubber = /** @type {HTMLInputElement} */ (find("#scrubber"));
const panes = [makePane("First trace", false), makePane("Second trace", true)];

/** @type {Position[]} */
let positions = [];
let current = 0;
let player = 0;

/**
 * @param {string} label
 * @param {boolean} optional
 * @returns {Pane}
 */
function makePane(label, optional) {
  const template = /** @type {HTMLTemplateElement} */ (find("#pane"));
  const element = /** @type {HTMLElement} */ (find("section", template.content).cloneNode(true));
  const picker = /** @type {HTMLSelectElement} */ (find("select", element));
  picker.ariaLabel = label;
  picker.append(...stories.map((story) => new Option(story.title, story.name)));
  if (optional) picker.append(new Option("None", ""));
  picker.addEventListener("change", () => arrange(positions[current].act));
  // After a choice by mouse, the arrow keys should go back to the replay.
  picker.addEventListener("pointerdown", () => {
    picker.addEventListener("change", () => picker.blur(), { once: true });
  });
  find("main").append(element);
  return { element, picker };
}

/**
 * @param {Story | undefined} story
 * @param {number} act
 */
function framesOf(story, act) {
  return story?.frames.filter((frame) => frame.act === act) ?? [];
}

/**
 * Lays out the stories now chosen, and goes to the start of an act.
 * @param {number} act
 */
function arrange(act) {
  for (const pane of panes) {
    pane.story = stories.find((story) => story.name === pane.picker.value);
    pane.element.classList.toggle("empty", !pane.story);
    find(".timeline", pane.element).replaceChildren(...data.acts.map((_, act) => drawAct(pane, act)));
    find(".descriptors", pane.element).replaceChildren(...(pane.story?.descriptors ?? []).map(makeTile));
  }
  positions = data.acts.flatMap((_, act) => {
    const length = Math.max(1, ...panes.map((pane) => framesOf(pane.story, act).length));
    return Array.from({ length }, (_, offset) => ({ act, offset }));
  });
  scrubber.max = String(positions.length - 1);
  show(startOf(act));
}

/** @param {string} name */
function makeTile(name) {
  const tile = make("li");
  tile.append(make("b", name), make("span"));
  // Pipes come last, so that each client has the same place in both panes.
  tile.classList.toggle("own", name.startsWith("wakeup"));
  return tile;
}

/**
 * @param {Pane} pane
 * @param {number} act
 */
function drawAct(pane, act) {
  const group = make("div");
  group.title = data.acts[act];
  framesOf(pane.story, act).forEach((frame, offset) => {
    const bar = make("i");
    bar.dataset.mood = frame.mood;
    bar.addEventListener("click", () => go(startOf(act) + offset));
    group.append(bar);
  });
  return group;
}

/** @param {number} act */
function startOf(act) {
  const index = positions.findIndex((position) => position.act >= act);
  return index < 0 ? positions.length - 1 : index;
}

/** @param {number} index */
function show(index) {
  current = Math.max(0, Math.min(index, positions.length - 1));
  const position = positions[current];
  find("#act-number").textContent = `${position.act + 1}/${data.acts.length}`;
  find("#act-title").textContent = data.acts[position.act];
  scrubber.value = String(current);
  scrubber.ariaValueText = `${data.acts[position.act]}, moment ${position.offset + 1}`;
  find("#back").ariaDisabled = String(current === 0);
  find("#next").ariaDisabled = String(current === positions.length - 1);
  for (const pane of panes) {
    if (pane.story) drawPane(pane.element, pane.story, position);
  }
}

/**
 * @param {HTMLElement} pane
 * @param {Story} story
 * @param {Position} position
 */
function drawPane(pane, story, { act, offset }) {
  const inAct = framesOf(story, act);
  const past = [...story.frames.filter((frame) => frame.act < act), ...inAct.slice(0, offset + 1)];
  const frame = past[past.length - 1];
  pane.dataset.mood = frame.mood;
  // A pane that has finished the act fades, until the other has caught up.
  pane.classList.toggle("waiting", offset >= inAct.length && positions[current + 1]?.act === act);
  find(".mood", pane).textContent = MOODS[frame.mood];
  find(".says", pane).textContent = frame.says;
  find(".call", pane).textContent = frame.call;
  find(".result", pane).textContent = frame.result ? `= ${frame.result}` : "";

  const total = (/** @type {"calls"|"handed"} */ field) =>
    past.reduce((sum, frame) => sum + (frame[field] ?? 0), 0).toLocaleString("en-GB");
  find(".tally", pane).textContent =
    `Calls: ${total("calls")} · Descriptors handed over to watch: ${total("handed")}`;

  pane.querySelectorAll(".timeline i").forEach((bar, index) => {
    bar.className = index === past.length - 1 ? "now" : index < past.length ? "past" : "";
  });
  drawDescriptors(pane, story, past);
}

/**
 * @param {HTMLElement} pane
 * @param {Story} story
 * @param {Frame[]} past
 */
function drawDescriptors(pane, story, past) {
  /** @type {Record<string, string>} */
  const states = Object.assign({}, ...past.map((frame) => frame.changes));
  const frame = past[past.length - 1];
  pane.querySelectorAll("li").forEach((tile, index) => {
    const name = story.descriptors[index];
    const state = states[name] ?? "absent";
    const ready = frame.ready?.[name];
    tile.dataset.state = state;
    tile.classList.toggle("named", frame.named?.includes(name) ?? false);
    tile.classList.toggle("ready", Boolean(ready));
    find("span", tile).textContent = ready ? READINESS[ready] : STATES[state];
  });
}

/**
 * Moves by hand, which ends any playing.
 * @param {number} index
 */
function go(index) {
  pause();
  show(index);
}

function pause() {
  clearInterval(player);
  player = 0;
  find("#play").textContent = "Play";
}

function playOrPause() {
  if (player) return pause();
  find("#play").textContent = "Pause";
  player = setInterval(advance, PLAY_INTERVAL_MS);
  if (current === positions.length - 1) show(0);
  else advance();
}

function advance() {
  show(current + 1);
  if (current === positions.length - 1) pause();
}

function switchTheme() {
  const root = document.documentElement.style;
  const dark = root.colorScheme ? root.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.colorScheme = dark ? "light" : "dark";
}

/** Opens the place in an address such as replay.html#show=step03&act=4&beside=none. */
function openAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const names = stories.map((story) => story.name);
  const chosen = names.find((name) => name === wanted.get("show")) ?? data.first;
  const beside = wanted.get("beside") ?? data.beside[chosen];
  // The earlier step goes on the left.
  const shown = names.filter((name) => name === chosen || name === beside);
  panes.forEach((pane, index) => (pane.picker.value = shown[index] ?? ""));
  arrange((Number(wanted.get("act")) || 1) - 1);
}

const back = () => go(current - 1);
const next = () => go(current + 1);

/** @type {Record<string, () => void>} */
const KEYS = {
  // Presentation clickers send the page keys.
  ArrowLeft: back, PageUp: back, ArrowRight: next, PageDown: next,
  ArrowUp: () => go(startOf(positions[Math.max(current - 1, 0)].act)),
  ArrowDown: () => go(startOf(positions[current].act + 1)),
  Home: () => go(0), End: () => go(Infinity),
  " ": playOrPause, t: switchTheme, T: switchTheme,
};

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  const inPicker = event.target instanceof HTMLSelectElement;
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!action || inPicker || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
for (const [id, action] of Object.entries({ back, next, play: playOrPause })) {
  find(`#${id}`).addEventListener("click", action);
  // A click must not take the focus, or Space would repeat it and not play.
  find(`#${id}`).addEventListener("mousedown", (event) => event.preventDefault());
}
scrubber.addEventListener("input", () => go(scrubber.valueAsNumber));
addEventListener("hashchange", openAddress);
openAddress();
