// A program that runs in the page, under package play, and the frames that it has made.

/** One run of the program, from its start. */
class Take {
  /** @type {Frame[]} */
  frames = [];
  #process;
  #printed = "";
  #over = false;
  #queue = Promise.resolve("");
  /** @type {(problem: string) => void} */
  #finish = () => {};

  /**
   * @param {WebAssembly.Module} module
   * @param {Launch} launch
   * @param {(ending: Ending) => void} [explain] Only the reader's own code has it.
   */
  constructor(module, launch, explain) {
    this.#process = new Process(module, launch, {
      patience: explain ? 4 : 60,
      onOutput: (text) => { this.#printed += text; },
      onMessage: (message) => {
        const { moment, problem = "" } = /** @type {{moment?: Frame, problem?: string}} */ (JSON.parse(String(message)));
        if (moment) this.#add(moment);
        else this.#finish(problem);
      },
    });
    this.#process.ended.then((ending) => {
      const interrupted = ending.code === 130;
      if (ending.how !== "killed") {
        this.#add(Take.#lastFrame(interrupted ? this.frames.pop() : this.frames.at(-1), ending, interrupted));
        if (!interrupted && ending.code !== 0) explain?.(ending);
      }
      this.#over = true;
      this.#finish("");
    });
  }

  /**
   * @param {string[]} moves They follow any that it has been given already.
   * @returns {Promise<string>} what stopped it, if anything did
   */
  order(moves) {
    this.#queue = this.#queue.then(() => new Promise((resolve) => {
      this.#finish = resolve;
      if (this.#over) resolve("");
      else this.#process.send(moves.join("\n"));
    }));
    return this.#queue;
  }

  stop() { this.#process.kill(); }

  /** @param {Frame} frame */
  #add(frame) {
    // Here, there is no other terminal to connect from.
    this.frames.push({ ...frame, printed: this.#printed.replace(/^(in another terminal|or: redis-cli).*\n/gm, "").slice(-2000).trimEnd() });
    this.#printed = "";
  }

  /** @type {(before: Frame | undefined, ending: Ending, interrupted: boolean) => Frame} */
  static #lastFrame(before, { how, code }, interrupted) {
    const { counts = { useful: 0, wasted: 0, handed: 0 }, clients = [], clock, done } = before ?? {};
    const [call, says] = interrupted ? ["killed by SIGINT", "You press Ctrl-C. The program dies at once, with no chance to tidy up."]
      : how === "exit" ? [`exit(${code})`, code ? "The program has failed." : "The program has finished, and exits."]
      : ["stopped", how === "stuck" ? "The program ran for seconds without a system call." : "The program has crashed."];
    const cutOff = clients.map(({ name, state, talk, offers }) => ({ name, talk, state: offers ? "the server has gone" : state }));
    return { mood: "end", move: interrupted ? "ctrl-c" : "step", call, says, counts, kernel: {}, clients: cutOff, clock, done };
  }
}

/** A program that can go on from any of its frames. For an earlier one, it is run again as far as that. */
class Live {
  #start;
  #take;
  /** @type {{at: number, take: Take} | undefined} */
  #spare;

  /**
   * @param {WebAssembly.Module} module
   * @param {{args: string[], chapter: number, explain?: (ending: Ending) => void}} options
   */
  constructor(module, { args, chapter, explain }) {
    this.#start = () => new Take(module, { args: ["server", ...args], env: { CHAPTER: String(chapter) }, virtual: true }, explain);
    this.#take = this.#start();
  }

  get frames() { return this.#take.frames; }

  /**
   * Returns the moves that lead to a frame, with each run of steps as a number.
   * @param {number} at
   */
  moves(at) {
    /** @type {(string | number)[]} */
    const moves = [];
    for (const { move = "" } of this.frames.slice(1, at + 1)) {
      if (move !== "step") moves.push(move);
      else moves.push(typeof moves.at(-1) === "number" ? Number(moves.pop()) + 1 : 1);
    }
    return moves.length ? moves.map(String) : ["0"];
  }

  /**
   * Gets ready to go on from a frame, so that the reader need not wait for it.
   * @param {number} at
   */
  prepare(at) {
    if (this.#spare?.at === at) return;
    this.#spare?.take.stop();
    this.#spare = at < this.frames.length - 1 ? { at, take: this.#start() } : undefined;
    this.#spare?.take.order(this.moves(at));
  }

  /**
   * @param {string[]} moves
   * @param {number} [at] The frame to make them from.
   */
  order(moves, at = 0) {
    this.prepare(at);
    if (this.#spare) {
      this.#take.stop();
      [this.#take, this.#spare] = [this.#spare.take, undefined];
    }
    return this.#take.order(moves);
  }

  stop() {
    this.#take.stop();
    this.#spare?.take.stop();
  }
}
