// @ts-check

/**
 * @typedef {{doing: string, tool: string, args: string[], texts: Files, kept: Record<string, string>, keepAs: string}} Job
 * @typedef {{files?: Files, target?: Target, changed?: string[], ending?: Ending, name?: string, dir?: string}} Question
 * @typedef {{report?: Finding, text: string, bytes: Uint8Array<ArrayBuffer>}} Answer
 * @typedef {(question: string, answer: (json: string, bytes: Uint8Array<ArrayBuffer>) => void, fail: (why: string) => void) => void} Offer
 */

/** Package build, and what it needs of the page: files, and a way to run the compiler and the linker. */
class Tools {
  /** @type {Record<string, Offer>} The Go side fills this in. */
  offered = {};
  /** @type {Map<string, Promise<Uint8Array>>} */
  #files = new Map();
  /** @type {Map<string, Promise<WebAssembly.Module>>} */
  #modules = new Map();
  /** @type {Promise<void> | undefined} */
  #started;
  #stopper = new AbortController();
  #progress;

  /** @param {(doing: string) => void} progress */
  constructor(progress) { this.#progress = progress; }

  /**
   * @param {"prepare" | "build" | "format" | "zip" | "explain" | "judge"} what
   * @param {Question} question
   * @returns {Promise<Answer>}
   */
  async ask(what, question) {
    const module = await Tools.#once(this.#modules, editorIndex.builder, loadModule);
    this.#started ??= (async () => {
      const go = new Go();
      Object.assign(globalThis, { buildHost: this });
      void go.run(await WebAssembly.instantiate(module, go.importObject));
    })();
    await this.#started;
    return new Promise((resolve, reject) => this.offered[what](
      JSON.stringify({ ...question, ending: { ...question.ending, files: undefined } }),
      (json, bytes) => resolve({ ...JSON.parse(json), bytes }),
      (why) => reject(new Error(why))));
  }

  /**
   * Loads all that a build will need.
   * @param {Target} target
   */
  prepare(target) {
    const tools = [editorIndex.compile, editorIndex.link].map((name) => Tools.#once(this.#modules, name, loadModule));
    return Promise.all([this.ask("prepare", { target }), ...tools]);
  }

  /** Starts a piece of work that stop can end, and returns its signal. */
  begin() {
    this.#stopper = new AbortController();
    return this.#stopper.signal;
  }

  stop() { this.#stopper.abort(); }

  /**
   * Runs a program to its end, or until stop.
   * @param {WebAssembly.Module} module
   * @param {Launch} launch
   * @param {Watch} [watch]
   */
  async execute(module, launch, watch) {
    const { signal } = this.#stopper;
    signal.throwIfAborted();
    const process = new Process(module, launch, watch), kill = () => process.kill();
    signal.addEventListener("abort", kill);
    const ending = await process.ended;
    signal.removeEventListener("abort", kill);
    signal.throwIfAborted();
    return ending;
  }

  // The next three are build.Host.

  /** @param {string} name */
  prefetch(name) { this.read(name).catch(() => {}); }

  /** @param {string} name */
  read(name) { return Tools.#once(this.#files, name, loadParcel); }

  /** @param {string} json */
  async run(json) {
    /** @type {Job} */
    const job = JSON.parse(json);
    this.#progress(job.doing);
    /** @type {Record<string, Uint8Array>} */
    const files = {};
    for (const [path, text] of Object.entries(job.texts)) files[path] = new TextEncoder().encode(text);
    for (const [path, name] of Object.entries(job.kept)) files[path] = await this.read(name);
    // A tool ends within seconds, and so has no need to collect garbage.
    const env = { GOOS: "js", GOARCH: "wasm", GOROOT: "/go", GOGC: "off", GOMEMLIMIT: "768MiB" };
    const ending = await this.execute(await Tools.#once(this.#modules, job.tool, loadModule), { args: job.args, env, files });
    if (ending.code === 0) this.#files.set(job.keepAs, Promise.resolve(ending.files["/out"]));
    return ending;
  }

  /**
   * Loads a thing only once, unless that fails.
   * @template T
   * @param {Map<string, Promise<T>>} loaded
   * @param {string} name
   * @param {(name: string) => Promise<T>} load
   */
  static #once(loaded, name, load) {
    const thing = loaded.get(name) ?? load(name).catch((error) => {
      loaded.delete(name);
      throw error;
    });
    loaded.set(name, thing);
    return thing;
  }
}
