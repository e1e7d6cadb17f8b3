// @ts-check

/** The editor's section of the page. */
class Editor {
  #section;
  #host;
  #code;
  #results;
  #tools = new Tools((doing) => this.#results.progress(doing));
  /** @type {Desk | undefined} */
  #desk;
  /** @type {Files} What the running program was built from. */
  #running = {};
  #wanted = "";
  /** @type {Set<Target>} */
  #prepared = new Set();
  /** Whether the reader has typed since the last press of a button. */
  #typing = false;

  /**
   * @param {HTMLElement} section
   * @param {EditorHost} host
   */
  constructor(section, host) {
    this.#section = section;
    this.#host = host;
    this.#code = new CodeBox(/** @type {HTMLElement} */ (section.querySelector(".editor-code")), {
      changed: (text) => this.#changed(text),
      submit: () => this.#part(this.#desk?.project.tests ? "check" : "run").click(),
    });
    this.#results = new Results(this.#part("status"), this.#part("results"), (problem) => {
      this.#desk?.reveal(problem);
      this.#code.focus();
    });

    const projects = /** @type {HTMLSelectElement} */ (this.#part("project"));
    for (const label of new Set(editorIndex.projects.map(({ group }) => group))) {
      const members = editorIndex.projects.filter(({ group }) => group === label);
      projects.append(editorElement("optgroup", { label }, ...members.map(({ title, id }) => new Option(title, id))));
    }
    projects.onchange = async () => {
      const project = await this.open(projects.value);
      if (project) host.opened(project);
    };
    const files = /** @type {HTMLSelectElement} */ (this.#part("file"));
    files.onchange = () => this.#desk?.choose(files.value);
    this.#part("run").onclick = () => this.#work(async (work) => {
      const module = await work.build(work.project.run);
      this.#running = work.files;
      host.run({ module, sources: work.sources, project: work.project, flags: this.#flags.value.match(/\S+/g) ?? [] });
      return { good: true, summary: "It compiles. The program that is running is now yours." };
    });
    this.#flags.onkeydown = ({ key }) => { if (key === "Enter") this.#part("run").click(); };
    this.#part("check").onclick = () => this.#work((work) => work.check());
    this.#part("format").onclick = () => this.#work((work) => work.format(this.#code));
    this.#part("download").onclick = () => this.#work((work) => work.download());
    this.#part("stop").onclick = () => this.#tools.stop();
    this.#part("remove").onclick = () => confirm(`Delete ${this.#desk?.file}? This cannot be undone.`) && this.#desk?.remove();
    this.#offerNewFiles();
    addEventListener("beforeunload", (event) => Drafts.unsaved.size && event.preventDefault());
    // The page's own keys, which step the program, are not for here.
    section.addEventListener("keydown", (event) => event.stopPropagation());
  }

  /**
   * Shows a project. It loads only text; the compiler waits for the first edit.
   * @param {string} id As in "step04", "stage07" or "select-loop".
   * @param {string} [file]
   * @returns {Promise<Project | undefined>} Nothing if it could not be opened, or another has been since.
   */
  async open(id, file, line = 1) {
    this.#wanted = id;
    if (this.#desk?.project.id !== id) {
      const entry = editorIndex.projects.find((each) => each.id === id);
      try {
        if (!entry) throw new Error(`There is no “${id}” to edit. Choose from the list above.`);
        const project = JSON.parse(new TextDecoder().decode(await loadParcel(entry.parcel)));
        if (this.#wanted !== id) return undefined;
        this.#present(project);
      } catch (error) {
        if (!this.#desk && !entry) await this.open(editorIndex.projects[0].id);
        this.#results.show({ good: false, summary: /** @type {Error} */ (error).message });
        return undefined;
      }
    }
    if (file) this.#desk?.reveal({ file, line });
    return this.#desk?.project;
  }

  /**
   * Says why the program that Run started has ended.
   * @param {Ending} ending
   */
  async explain(ending) {
    const { report } = await this.#tools.ask("explain", { ending, files: this.#running });
    if (report) this.#report(report);
  }

  /** @param {string} name */
  #part(name) { return /** @type {HTMLElement} */ (this.#section.querySelector(`[name=${name}], [data-part=${name}]`)); }

  get #flags() { return /** @type {HTMLInputElement} */ (this.#part("flags")); }

  /** @param {Project} project */
  #present(project) {
    this.#tools.stop();
    const file = this.#desk?.file ?? "";
    /** @type {HTMLSelectElement} */ (this.#part("project")).value = project.id;
    /** @type {HTMLElement} */ (this.#section.querySelector(".editor-task")).hidden = !project.task;
    this.#part("task").innerHTML = project.task ?? ""; // the book's own HTML
    this.#part("hints").innerHTML = project.hints ?? "";
    this.#part("hints").closest("details")?.removeAttribute("open");
    this.#part("check").hidden = !project.tests;
    this.#part("run").hidden = this.#part("options").hidden = !project.run;
    this.#flags.value = project.args?.join(" ") ?? "";
    this.#part("naming").hidden = true;
    const replaced = () => {
      this.#tools.stop();
      this.#results.clear();
    };
    this.#desk?.close();
    this.#desk = new Desk(project, { code: this.#code, part: (name) => this.#part(name), replaced });
    if (project.run?.own) this.#desk.choose(file);
    this.#results.clear();
  }

  #offerNewFiles() {
    const form = this.#part("naming"), name = /** @type {HTMLInputElement} */ (this.#part("name"));
    this.#part("add").onclick = () => {
      form.hidden = !form.hidden;
      name.focus();
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      const summary = this.#desk?.add(name.value);
      if (summary) return this.#results.show({ good: false, summary });
      [form.hidden, name.value] = [true, ""];
      this.#code.focus();
    };
  }

  /** @param {string} text */
  #changed(text) {
    this.#typing = true;
    this.#desk?.write(text);
    const target = this.#desk?.project.tests ?? this.#desk?.project.run;
    if (!target || this.#prepared.has(target)) return;
    this.#prepared.add(target);
    this.#tools.prepare(target).catch(() => {}); // Run will try again, and say what is wrong
  }

  /**
   * Does one thing at a time.
   * @param {(work: Work) => Promise<Finding>} task It may throw a Finding, to end early.
   */
  async #work(task) {
    const desk = this.#desk;
    if (!desk || this.#section.ariaBusy === "true") return;
    const stopped = this.#tools.begin(), stop = this.#part("stop");
    [this.#section.ariaBusy, stop.hidden, this.#typing] = ["true", false, false];
    this.#results.clear();
    desk.point([]);

    const work = new Work(desk, this.#tools, stopped, (doing) => this.#results.progress(doing));
    const finding = await task(work).catch((/** @type {Error | Finding} */ failure) =>
      "summary" in failure ? failure : { good: false, summary: stopped.aborted ? "Stopped." : failure.message });
    const { recording, sources, project } = work;
    const show = () => this.#host.show({ recording, sources, project });
    const label = work.sceneIsExtra ? "See a call that goes wrong in a later check" : "See the call that went wrong";
    const more = recording ? [editorElement("button", { name: "scene", onclick: show }, label)] : [];
    if (desk === this.#desk) this.#report(finding, ...more);
    else this.#results.clear();
    if (document.activeElement === stop) this.#part(project.tests ? "check" : "run").focus();
    [this.#section.ariaBusy, stop.hidden] = ["false", true];
  }

  /**
   * @param {Finding} finding
   * @param {...HTMLElement} more
   */
  #report(finding, ...more) {
    this.#results.show(finding, ...more);
    this.#desk?.point(finding.problems ?? []);
    if (this.#typing) return;
    if (finding.problems?.length) this.#desk?.reveal(finding.problems[0]);
    this.#part("status").scrollIntoView({ block: "nearest" });
  }
}
