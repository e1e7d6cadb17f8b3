// @ts-check

/** What one press of a button does, to the files as they were at that moment. */
class Work {
  static #largestFile = 200_000; // characters; the page itself parses a file, and must stay quick
  static #recordingFile = "/scene.jsonl";

  /** The scene that failed, if one did. */
  recording = "";
  /** Whether the check that is reported is another one. */
  sceneIsExtra = false;
  #desk;
  #edited;
  #tools;
  #stopped;
  #progress;

  /**
   * @param {Desk} desk
   * @param {Tools} tools
   * @param {AbortSignal} stopped
   * @param {(doing: string) => void} progress
   */
  constructor(desk, tools, stopped, progress) {
    this.project = desk.project;
    this.files = { ...desk.files };
    this.sources = { ...desk.project.fixed, ...desk.files };
    this.#desk = desk;
    // The whole of an answer is the reader's, even what is still as in the starter.
    this.#edited = desk.project.tests ? Object.keys(desk.files) : desk.edited();
    this.#tools = tools;
    this.#stopped = stopped;
    this.#progress = progress;
  }

  /**
   * Returns the program, or throws a Finding.
   * @param {Target} [target]
   */
  async build(target = {}) {
    Object.keys(this.files).forEach(this.#refuseLarge, this);
    this.#progress("Loading Go's compiler");
    await this.#tools.prepare(target);
    const { report, bytes } = await this.#tools.ask("build", { target, files: this.files, changed: this.#edited });
    if (report) throw report;
    const module = await WebAssembly.compile(bytes);
    this.#stopped.throwIfAborted();
    return module;
  }

  /**
   * Runs the checks, and stops at the first that fails.
   * @returns {Promise<Finding>}
   */
  async check() {
    const { project, files } = this;
    /** @type {Record<string, WebAssembly.Module>} */
    const programs = {};
    if (project.server) programs.server = await this.build(project.server);
    programs.checks = await this.build(project.tests);
    const test = async (/** @type {string} */ pattern) => {
      const args = ["checks", "-test.v=test2json", "-test.failfast", `-test.run=${pattern}`];
      const env = { EVENTLOOP_KERNEL: "model", EVENTLOOP_CMD: "server", EVENTLOOP_RECORDING: Work.#recordingFile };
      const ending = await this.#tools.execute(programs.checks, { args, env, programs }, { patience: 20 });
      this.recording = new TextDecoder().decode(ending.files[Work.#recordingFile]);
      return ending;
    };

    /** @type {Finding[]} */
    const passed = [];
    for (const { name, run } of project.checks ?? []) {
      const soFar = passed.length ? `${passed[0].summary} ` : "";
      this.#progress(`${soFar}Checking ${name}`);
      const ending = await test(run);
      const report = /** @type {Finding} */ ((await this.#tools.ask("judge", { ending, files, name, dir: project.dir })).report);
      if (!report.good) {
        // The scenes come last, but may be able to show what an earlier check has found.
        this.sceneIsExtra = !project.server && !this.recording && !report.problems;
        if (this.sceneIsExtra) await test("^TestScenes$");
        return { ...report, summary: soFar + report.summary };
      }
      passed.push(report);
    }
    return { ...passed[0], summary: passed[0].summary + (passed.length > 1 ? " No earlier stage fails." : "") };
  }

  /**
   * @param {CodeBox} code
   * @returns {Promise<Finding>}
   */
  async format(code) {
    const name = this.#desk.file;
    if (!(name in this.files)) throw new Error("This file is only for reading.");
    this.#refuseLarge(name);
    const { report, text } = await this.#tools.ask("format", { name, files: { [name]: this.files[name] } });
    if (report) return { ...report, summary: "It cannot be formatted until this is fixed." };
    if (this.#desk.file !== name || this.#desk.files[name] !== this.files[name]) throw new Error("The file has changed. Press Format again.");
    code.replace(text);
    return { good: true, summary: "Formatted." };
  }

  /** @returns {Promise<Finding>} */
  async download() {
    if (this.#edited.length === 0) throw new Error("You have not changed anything yet.");
    const edited = Object.fromEntries(this.#edited.map((name) => [name, this.files[name]]));
    const { bytes } = await this.#tools.ask("zip", { files: { ...this.project.module, ...edited } });
    const download = `${this.project.shelf}.zip`;
    editorElement("a", { download, href: URL.createObjectURL(new Blob([bytes], { type: "application/zip" })) }).click();
    const next = this.project.module ? "It is a whole Go module: unpack it, and use go run in its folder."
      : "Unpack it in your copy of the course, where it replaces the files of the same names.";
    return { good: true, summary: `Your files are in ${download}. ${next}` };
  }

  /** @param {string} name */
  #refuseLarge(name) {
    if (this.files[name].length <= Work.#largestFile) return;
    throw new Error(`${name} is too long: the limit is ${Work.#largestFile.toLocaleString("en")} characters.`);
  }
}
