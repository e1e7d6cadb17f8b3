// Opens what the address asks for, and keeps the address up to date. docs/playground.md lists its parts.

const lessons = catalogue.lessons ?? [];
const option = /** @type {HTMLInputElement} */ (find("#option input"));
const viewer = new Viewer(() => {
  if (place.show) drawBesides();
  clearTimeout(addressTimer); // browsers limit how often a page may change its address
  addressTimer = setTimeout(writeAddress, 50);
});
const editor = document.querySelector(".editor") && new Editor(find(".editor"), {
  run: ({ module, sources, project, flags }) => openOwn(project, sources, module, flags),
  show: ({ recording, sources, project }) => openOwn(project, sources, parseRecording(recording)),
  opened: (project) => go({ edit: project.id }),
});
let addressTimer = 0;
/** The address as the page last read or wrote it. If it differs, the reader has moved on, and hashchange is on its way. */
let known = "";
/** @type {Record<string, string>} The address, but for the moment. It is replaced, and never changed. */
let place = {};
/** Whether the address can lead back to this moment. It cannot hold the reader's edits. */
let repeatable = true;

/** @param {Record<string, string | undefined>} parts */
function addressOf(parts) {
  const pairs = Object.entries(parts).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return `#${String(new URLSearchParams(pairs)).replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}

/** @param {Record<string, string | undefined>} parts */
function go(parts) { location.hash = addressOf(parts); }

/** Returns the parts of the address that say which frame is shown. */
function momentNow() {
  const { run, at, acts } = viewer, act = acts.findLastIndex((i) => i <= at);
  const escaped = (/** @type {string} */ move) => move.replace(/[%,]/g, encodeURIComponent);
  return run instanceof Live ? { do: run.moves(at).map(escaped).join(",") } : { act: String(act + 1), call: String(at - acts[act] || "") };
}

function writeAddress() {
  if (!viewer.run || location.hash !== known) return;
  history.replaceState(null, "", addressOf(repeatable ? { ...place, ...momentNow() } : place));
  known = location.hash;
}

/** These are drawn with the frame. Any later, and they would move the buttons under the reader's finger. */
function drawBesides() {
  const others = catalogue.recordings.filter(({ name }) => name !== place.show), moment = momentNow();
  drawChips("#besides", [{ name: "", label: "nothing" }, ...others].map(({ name, label }) =>
    ({ label, href: addressOf({ ...place, ...moment, beside: name }), current: name === (place.beside ?? "") })));
}

/** @type {(selector: string, chips: {label: string, href: string, current: boolean, title?: string}[]) => void} */
function drawChips(selector, chips) {
  const row = find(selector);
  if (row.children.length !== chips.length) row.replaceChildren(...chips.map(() => element("a")));
  for (const [i, { label, href, current, title = "" }] of chips.entries()) {
    Object.assign(row.children[i], { textContent: label, href, title, ariaCurrent: String(current) });
  }
}

/** @type {(title: string, idea: string, chapter: number, other?: {text: string, href: string}) => void} */
function showHeading(title, idea, chapter, other) {
  const lesson = lessons[chapter - 1];
  document.title = `${title} · Playground`;
  find("#title").textContent = title;
  find("#idea").textContent = idea;
  find("#title").classList.toggle("recorded", !!place.show);
  Object.assign(find("#chapter-link"), { hidden: !lesson, href: `../${lesson?.chapter}.html` });
  Object.assign(find("#other-link"), { hidden: !lesson || !other, textContent: other?.text, href: other?.href });
  drawChips("#chapters", lessons.map(({ title }, i) =>
    ({ label: String(i + 1), title, href: addressOf({ step: `0${i + 1}` }), current: i + 1 === chapter })));
  find("#shelf").hidden = !place.show;
  find("#option").hidden = true;
  find("#edit-button").hidden = !editor || !!place.show;
}

/** @param {string} text Lines of JSON. */
function parseRecording(text) {
  const [heading, ...frames] = text.trim().split("\n").map((line) => JSON.parse(line));
  return /** @type {Recording} */ ({ ...heading, frames });
}

/** @param {string} parcel */
async function loadText(parcel) { return new TextDecoder().decode(await loadParcel(parcel)); }

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();
const courseSources = catalogue.sources && loadText(catalogue.sources).then((text) => { viewer.source.course = JSON.parse(text); });

/** @param {Record<string, string>} moment */
async function openRecording({ act, call }) {
  const here = place, [entry, other] = [here.show, here.beside].map((name) => catalogue.recordings.find((each) => each.name === name));
  if (!entry) throw new Error(`There is no recording “${here.show}”.`);
  const [recording, beside] = await Promise.all([entry, other].map(async (each) => each && parseRecording(await loadText(each.parcel))));
  if (here !== place || !recording) return;
  if (!other) place = { show: here.show };
  showHeading(recording.title, recording.origin, entry.chapter, { text: "Run it yourself", href: addressOf({ step: `0${entry.chapter}` }) });
  drawChips("#recordings", catalogue.recordings.map(({ name, label }) => ({ label, href: addressOf({ show: name }), current: name === entry.name })));
  viewer.missions.open();
  viewer.open(recording, { chapter: Math.max(entry.chapter, other?.chapter ?? 0), beside });
  await viewer.seek(() => (viewer.acts[Number(act) - 1] ?? 0) + (Math.trunc(Number(call)) || 0));
}

/** @param {{step: number, args?: string[], id?: string}} project */
function chapterOf({ step, args, id }) { return args?.includes("-redis") || id === "new-command" ? 8 : step; }

/** @param {Record<string, string>} moment */
async function openLesson({ do: moves = "run" }) {
  const here = place, mine = here.mine ? catalogue.mine : undefined;
  const project = await showEditor(here.edit);
  if (here.mine && !mine) throw new Error("This page was last built without your code. Build it again, as in: make play DIR=myloop");
  const own = mine && chapterOf({ step: mine.chapter, id: mine.id, args: argsOf() });
  const chapter = own ?? (here.step ? Number(here.step.replace(/^step/, "")) : project ? chapterOf(project) : 1);
  const lesson = lessons[chapter - 1];
  if (here !== place) return;
  if (!lesson) throw new Error(`There is no chapter “${here.step}” to play. Choose one at the top of the page.`);
  if (project && !isStep(project) && !mine && !here.step) return awaitRun(project, chapter);
  const recorded = { text: "On a real kernel", href: addressOf({ show: lesson.redis ? "kv" : `step0${lesson.step}` }) };
  showHeading(mine?.title ?? `${chapter}. ${lesson.title}`, mine ? "Your own code, on the model kernel." : lesson.idea, chapter, recorded);
  find("#option").hidden = !lesson.option || !!mine;
  find("#option code").textContent = lesson.option ?? "";
  option.checked = !!here.option;
  viewer.missions.open(mine ? undefined : lesson);
  viewer.clients.redis = !!lesson.redis;

  const parcel = catalogue.programs[mine ? "mine" : `step0${lesson.step}`];
  modules.set(parcel, modules.get(parcel) ?? loadModule(parcel));
  const [module] = await Promise.all([modules.get(parcel), courseSources]);
  if (here !== place || !module) return;
  viewer.open(new Live(module, { args: argsOf(mine ? undefined : lesson), chapter }), { chapter });
  await viewer.act(moves.split(",").map((move) => move.replace(/%2C|%25/g, decodeURIComponent)));
}

/** @param {Project} project */
function isStep({ id }) { return /^step\d+$/.test(id); }

/**
 * Shows no program beside an exercise or a stage, as the chapter's own may be the answer.
 * @type {(project: Project, chapter: number) => void}
 */
function awaitRun({ title, run }, chapter) {
  showHeading(title, run ? "Press Run, and your program appears here." : "This is not a whole program, so it has Check but no Run.", chapter);
  find("#stage").hidden = true;
}

/** @param {Lesson} [lesson] */
function argsOf(lesson) { return [lesson?.args, place.option && lesson?.option, place.args].join(" ").split(" ").filter(Boolean); }

/** @type {(project: Project, sources: Files, program: WebAssembly.Module | Recording, flags?: string[]) => void} */
function openOwn(project, sources, program, flags = []) {
  const step = isStep(project), shown = Number(place.step);
  const chapter = step && lessons[shown - 1]?.step === project.step ? shown : chapterOf(project), lesson = lessons[chapter - 1];
  [place, repeatable] = [{ ...place }, false];
  viewer.missions.open(step ? lesson : undefined);
  viewer.clients.redis = !!lesson.redis;
  if (program instanceof WebAssembly.Module) {
    showHeading(project.title, "Your own code, on the model kernel.", chapter);
    const args = [...argsOf(step ? lesson : undefined), ...flags];
    viewer.open(new Live(program, { args, chapter, explain: (ending) => editor?.explain(ending) }), { chapter, sources });
    viewer.act(["run"]);
  } else {
    const recording = /** @type {Recording} */ (program);
    showHeading(recording.title, recording.origin, chapter);
    viewer.open(recording, { chapter, sources });
    viewer.seek(() => Infinity).then(() => find("#controls").focus());
  }
}

/** @type {(id?: string, file?: string) => Promise<Project | undefined>} */
async function showEditor(id, file) {
  find("#editing").hidden = !id;
  find("#edit-button").ariaExpanded = String(!!id);
  find("#edit-button").textContent = id ? "Close the editor" : "Edit the code";
  return id ? editor?.open(id, file) : undefined;
}

async function route() {
  clearTimeout(addressTimer);
  const { do: moves, act, call, ...rest } = Object.fromEntries(new URLSearchParams(location.hash.slice(1) || catalogue.first));
  [place, repeatable, known] = [rest, true, location.hash];
  viewer.open();
  try {
    if (rest.show) await Promise.all([showEditor(), openRecording({ act, call })]);
    else await openLesson({ do: moves });
  } catch (error) {
    if (rest !== place) return;
    showHeading("Playground", "", 0);
    viewer.missions.open();
    find("#says").textContent = "";
    viewer.complain(/** @type {Error} */ (error).message);
  }
}

async function showMe() {
  const { mission } = viewer.missions;
  if (!mission) return;
  if (mission.option && !place.option) {
    history.pushState(null, "", addressOf({ ...place, option: "on" }));
    await route();
  }
  await viewer.demonstrate(mission.answer.split(","));
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  if (event.ctrlKey || event.altKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  /** @type {Record<string, string>} */
  const clicker = place.show ? { pagedown: "#step", pageup: "#back" } : {}; // these are what a presenter's remote control sends
  /** @type {Record<string, string>} */
  const buttons = { arrowright: "#step", arrowleft: "#back", r: "#run", p: "#play", ...clicker };
  const key = event.key.toLowerCase(), button = buttons[key];
  // A quick second key waits for the first, which may be what turns its button on.
  if (button) viewer.settled.then(() => find(button).click());
  else if (key === "home" || key === "end") viewer.seek(() => (key === "end" ? Infinity : 0));
  else return;
  event.preventDefault();
}

option.onchange = () => go({ ...place, option: option.checked ? "on" : "" });
onPress(find("#show-me"), showMe);
onPress(find("#key-link"), () => {
  find("#key").toggleAttribute("open", true);
  find("#key summary").focus();
  find("#key").scrollIntoView();
});
onPress(find(".skip"), () => find("#controls").focus());
onPress(find("#edit-button"), () => {
  const { edit, ...rest } = place, chapter = [...find("#chapters").children].findIndex((chip) => chip.ariaCurrent === "true") + 1;
  const own = rest.mine ? catalogue.mine?.id : `step0${lessons[chapter - 1]?.step ?? 1}`;
  place = { ...rest, step: `0${chapter || 1}`, ...(edit || !own ? {} : { edit: own }) };
  showEditor(place.edit, lessons[chapter - 1]?.redis && !rest.mine ? "step07-full-loop/kvserver/cmd_string.go" : undefined);
  if (viewer.run) writeAddress();
  else go(place);
});
addEventListener("keydown", pressKey);
// A change of address while the page is being left can upset that in Firefox.
addEventListener("beforeunload", () => {
  viewer.play(false);
  clearTimeout(addressTimer);
});
addEventListener("hashchange", route);
route();
