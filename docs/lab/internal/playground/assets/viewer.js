// Shows one frame of a running program or of a recording, and moves between frames.

const statuses = {
  paused: "Paused between two calls.",
  woken: "Woken. Step to see why.",
  asleep: "Asleep, until a client does something.",
  timed: "Asleep, until a client acts or the time is up.",
  away: "Waiting in Go, and not in the kernel.",
};

class Viewer {
  source = new SourcePane();
  missions = new MissionsPane();
  clients = new ClientsPane((move) => this.act([move]));
  /** @type {Live | Recording | undefined} */
  run;
  at = 0;
  /** @type {Recording | undefined} */
  #beside;
  #chapter = 0;
  #player = 0;
  #lingering = 0;
  /** Each thing that the reader asks for waits for the one before. */
  #queue = Promise.resolve();
  #moved;

  /** @param {() => void} moved Called after each change of frame. */
  constructor(moved) {
    this.#moved = moved;
    onPress(find("#back"), () => this.seek(() => this.at - 1));
    onPress(find("#step"), () => this.#then(() => this.#step("step")));
    onPress(find("#run"), () => this.#then(() => this.#runToSleep()));
    onPress(find("#play"), () => this.play(!this.#player));
    onPress(find("#restart"), () => (this.run instanceof Live ? this.act(["run"], 0) : this.seek(() => 0)));
  }

  get #frames() { return this.run?.frames ?? []; }

  /** Resolves when all that the reader has asked for is on the page. */
  get settled() { return this.#queue; }

  /** The frames at which a recording's acts begin. */
  get acts() { return Viewer.#actsOf(this.#frames); }

  /** @param {Frame[]} frames */
  static #actsOf(frames) { return frames.flatMap(({ act }, i) => (act ? [i] : [])); }

  /**
   * @param {Live | Recording} [run] Without it, the viewer is empty.
   * @param {{chapter?: number, beside?: Recording, sources?: Files}} [options]
   */
  open(run, { chapter = 0, beside, sources = {} } = {}) {
    if (this.run instanceof Live) this.run.stop();
    this.play(false);
    clearTimeout(this.#lingering);
    [this.run, this.at, this.#beside, this.#chapter, this.source.own] = [run, 0, beside, chapter, sources];
    this.clients.clear();
    Object.assign(find("#stage"), { ariaBusy: "true", hidden: false });
    find("#call").textContent = find("#problem").textContent = "";
    find("#says").textContent = "Loading…";
  }

  /** @param {() => number} where */
  seek(where) { return this.#then(async () => this.#show(where())); }

  /**
   * @param {string[]} moves
   * @param {number} [from]
   */
  act(moves, from) { return this.#then(() => this.#order(moves, from)); }

  /**
   * Starts again, and plays what the moves lead to.
   * @param {string[]} moves
   */
  demonstrate(moves) {
    return this.#then(async () => {
      const { run } = this;
      if (!(run instanceof Live)) return;
      await run.order(["run"]);
      const start = run.frames.length - 1;
      if (run === this.run) await run.order(moves, start);
      if (run !== this.run) return;
      this.#show(start);
      this.play(true, true);
    });
  }

  /**
   * @param {boolean} on
   * @param {boolean} [onlyToEnd] Do not go beyond the frames that there are.
   */
  play(on, onlyToEnd = !(this.run instanceof Live)) {
    const pace = 500;
    clearInterval(this.#player);
    find("#play").textContent = on ? "Pause" : "Play";
    const tick = async () => {
      const { status, mood } = this.#frames[this.at] ?? {}, atEnd = this.at === this.#frames.length - 1;
      if (!this.#player || mood === "end" || (atEnd && onlyToEnd)) this.play(false);
      else if (!atEnd || status !== "asleep") await this.#step(status === "timed" || status === "away" ? `wait:${pace}` : "step");
    };
    this.#player = on ? setInterval(() => this.#then(tick), pace) : 0;
  }

  /** @param {() => Promise<void>} task It is dropped if the reader has opened something else by then. */
  #then(task) {
    const { run } = this;
    this.#queue = this.#queue.then(() => (run && run === this.run ? task() : undefined)).catch(reportError);
    return this.#queue;
  }

  /** @param {string} move What to do if there is no next frame. */
  async #step(move) {
    if (this.at < this.#frames.length - 1) this.#show(this.at + 1);
    else await this.#order([move]);
  }

  async #runToSleep() {
    const sleep = this.#frames.findIndex(({ mood }, i) => i > this.at && mood === "sleep");
    if (sleep >= 0 || !(this.run instanceof Live)) return this.#show(sleep >= 0 ? sleep : (this.acts.find((i) => i > this.at) ?? Infinity));
    await this.#order(["run"]);
  }

  /**
   * @param {string[]} moves
   * @param {number} from
   */
  async #order(moves, from = this.at) {
    const { run } = this;
    if (!(run instanceof Live) || run.frames[from]?.mood === "end") return;
    const problem = await run.order(moves, from);
    if (run !== this.run) return;
    this.#show(Infinity);
    if (problem) this.complain(`${problem[0].toUpperCase()}${problem.slice(1)}.`);
  }

  /** @param {string} problem */
  complain(problem) {
    this.play(false);
    find("#problem").textContent = problem;
  }

  /** @param {number} wanted */
  #show(wanted) {
    const frames = this.#frames, live = this.run instanceof Live;
    this.at = Math.max(0, Math.min(wanted, frames.length - 1));
    const frame = frames[this.at], before = frames[this.at - 1] ?? frame, later = frames.length - 1 - this.at;
    const hasSource = live || frames.some(({ stack }) => stack), awake = frame.status === "paused" || frame.status === "woken";
    find("#board").dataset.kind = hasSource ? (live ? "live" : "scene") : "trace";
    [find("#clients").hidden, find("#program").hidden, find("#acts").hidden] = [!live, !hasSource, hasSource];

    enable(find("#back"), this.at > 0);
    enable(find("#step"), later > 0 || awake || frame.status === "timed");
    enable(find("#run"), later > 0 || awake);
    enable(find("#play"), later > 0 || (live && frame.mood !== "end"));
    find("#now").className = frame.mood;
    find("#call").textContent = callText(frame);
    find("#says").textContent = frame.says;
    find("#problem").textContent = "";
    find("#status").className = frame.status ?? "";
    find("#status").textContent = later || !live ? `Event ${this.at + 1} of ${frames.length}.` : frame.status ? statuses[frame.status] : "Ended. Go back, or start again.";
    find("#counts").replaceChildren(...drawCounts(frame, this.#chapter));

    find("#kernel-parts").replaceChildren(...drawKernel(frame.kernel, before.kernel, !hasSource));
    find("#kernel-title small").textContent = hasSource ? "A model. It holds the sockets." : "As far as the calls show.";
    find("#structures").replaceChildren(...drawStructures(frame, before, (callback) => this.source.name(callback)));
    if (live) this.clients.show(frame);
    this.missions.notice(frame);
    this.#showStory();
    if (hasSource) this.source.show(frame.stack ?? []);
    find("#stage").ariaBusy = "false";
    // A reader who stays on an earlier frame may well act there.
    clearTimeout(this.#lingering);
    this.#lingering = setTimeout(() => this.#then(async () => { if (this.run instanceof Live && !this.#player) this.run.prepare(this.at); }), 100);
    this.#moved();
  }

  /** Lists the events of this act, or those near this one. */
  #showStory() {
    const { acts, at } = this, frames = this.#frames, act = acts.findLastIndex((i) => i <= at);
    const [from, to] = find("#acts").hidden ? [Math.max(at - 40, 0), at + 20] : [acts[act], acts[act + 1]];
    const log = find("#log ol");
    find("#log-title small").textContent = frames[from].act ?? "Choose one to go back to it.";
    log.replaceChildren(...frames.slice(from, to).map((frame, i) =>
      Object.assign(drawEvent(frame, from + i > at ? "later" : ""), { ariaCurrent: String(from + i === at), onclick: () => this.seek(() => from + i) })));
    const current = /** @type {HTMLElement} */ (log.children[at - from]);
    log.scrollTop = current.offsetTop + current.offsetHeight - log.clientHeight * 0.8;

    const list = find("#acts ol"), focused = list.contains(document.activeElement);
    list.replaceChildren(...acts.map((start, i) => element("li",
      Object.assign(element("button", frames[start].act ?? ""), { ariaCurrent: String(i === act), onclick: () => this.seek(() => start) }))));
    if (focused) list.querySelectorAll("button")[act].focus();

    find("#beside").hidden = !this.#beside;
    if (!this.#beside) return;
    const theirs = Viewer.#actsOf(this.#beside.frames), events = this.#beside.frames.slice(theirs[act], theirs[act + 1]);
    find("#beside").replaceChildren(box("h2", "", `${this.#beside.title} `, element("small", "The same act.")),
      box("ol", "events", ...events.map((frame) => drawEvent(frame))),
      box("p", "figures", "From the start to the end of this act:", ...drawCounts(events[events.length - 1], this.#chapter)));
  }
}
