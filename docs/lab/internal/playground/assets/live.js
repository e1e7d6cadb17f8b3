// A program that runs in the page, under package play, and the frames that it has made.

class Live {
  /** @type {Frame[]} */
  frames = [];
  #start;
  #explain;
  /** @type {Process | undefined} */
  #process;
  /** @type {(problem: string) => void} */
  #finish = () => {};

  /**
   * @param {WebAssembly.Module} module
   * @param {{args: string[], chapter: number, explain?: (ending: Ending) => void}} options Only the reader's own code has explain.
   */
  constructor(module, { args, chapter, explain }) {
    const launch = { args: ["server", ...args], env: { CHAPTER: String(chapter) }, virtual: true };
    this.#start = (/** @type {Watch} */ watch) => new Process(module, launch, { ...watch, patience: explain ? 4 : 60 });
    this.#explain = explain;
  }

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
   * Makes moves from a frame, or from the start. To go on from an earlier frame, it runs the program again.
   * @param {string[]} moves
   * @param {number} [at]
   * @returns {Promise<string>} what stopped it, if anything did
   */
  order(moves, at = 0) {
    const again = !this.#process || at < this.frames.length - 1;
    const all = again ? [...this.moves(at), ...moves] : moves;
    if (again) this.#restart();
    this.#process?.send(all.join("\n"));
    return new Promise((resolve) => { this.#finish = resolve; });
  }

  stop() {
    this.#process?.kill();
    this.#process = undefined;
    this.#finish("");
  }

  #restart() {
    this.stop();
    this.frames = [];
    let printed = "";
    /** @param {Frame} frame */
    const add = (frame) => {
      // Here, there is no other terminal to connect from.
      this.frames.push({ ...frame, printed: printed.replace(/^(in another terminal|or: redis-cli).*\n/gm, "").slice(-2000).trimEnd() });
      printed = "";
    };
    const process = this.#start({
      onOutput: (text) => { printed += text; },
      onMessage: (message) => {
        const { moment, problem = "" } = /** @type {{moment?: Frame, problem?: string}} */ (JSON.parse(String(message)));
        if (moment) add(moment);
        else this.#finish(problem);
      },
    });
    this.#process = process;
    process.ended.then((ending) => {
      if (ending.how === "killed") return;
      const interrupted = ending.code === 130;
      add(Live.#lastFrame(interrupted ? this.frames.pop() : this.frames.at(-1), ending, interrupted));
      if (!interrupted && ending.code !== 0) this.#explain?.(ending);
      this.stop();
    });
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
