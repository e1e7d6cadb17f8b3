// @ts-check

/** The files of one project as the reader has them: choosing, changing and keeping them. */
class Desk {
  /** @type {Files} */
  files = {};
  file = "";
  /** @type {Problem[]} */
  #problems = [];
  #notice = "";
  #drafts;
  #view;
  project;

  /**
   * @param {Project} project
   * @param {{code: CodeBox, part(name: string): HTMLElement, replaced(): void}} view
   */
  constructor(project, view) {
    this.project = project;
    this.#view = view;
    this.#drafts = new Drafts(project);
    const samples = [{ title: "The starter", files: project.starter }, ...(project.ours ?? [])];
    view.part("samples").replaceChildren(...samples.map(({ title, files }) =>
      editorElement("button", { onclick: () => this.#change(() => this.#drafts.begin(title, files)) }, title)));
    view.part("forget").onclick = () => {
      if (confirm("Delete the version that is open? This cannot be undone.")) this.#change(() => this.#drafts.forget());
    };
    this.#load();
  }

  /** Says that the page now shows another project. */
  close() { this.file = ""; }

  /** Returns the files that the reader has changed or added. */
  edited() { return Object.keys(this.files).filter((name) => this.files[name] !== this.project.starter[name]); }

  /** @param {string} file */
  choose(file) {
    const all = { ...this.project.fixed, ...this.files };
    this.file = [file, this.project.first, ...Object.keys(all)].find((name) => name in all) ?? "";
    this.#view.code.show(all[this.file] ?? "", !(this.file in this.files));
    this.point(this.#problems);
    this.#listFiles();
  }

  /**
   * Marks the lines that have problems.
   * @param {Problem[]} problems
   */
  point(problems) {
    this.#problems = problems;
    this.#view.code.mark(problems.filter(({ file }) => file === this.file).map(({ line }) => line));
  }

  /**
   * Scrolls to a place, in whichever file it is.
   * @param {{file: string, line: number, column?: number}} place
   */
  reveal({ file, line, column = 0 }) {
    if (file !== this.file) this.choose(file);
    if (file === this.file) this.#view.code.go(line, column);
  }

  /** @param {string} text Of the chosen file. */
  write(text) {
    if (text.split("\n").length !== this.files[this.file].split("\n").length) this.point([]); // the lines have moved
    this.files[this.file] = text;
    this.#save();
  }

  /**
   * @param {string} typed A name for a new file.
   * @returns {string} Why it will not do, or nothing.
   */
  add(typed) {
    const base = `${typed.trim().replace(/\.go$/i, "")}.go`, name = `${this.project.dir}/${base}`;
    if (!/^[a-z][\w-]*\.go$/i.test(base) || base.endsWith("_test.go")) return "Use letters, digits and _, as in timers.go, but not a test's name.";
    this.files[name] ??= "package main\n";
    this.choose(name);
    this.#save();
    return "";
  }

  remove() {
    delete this.files[this.file];
    this.choose("");
    this.#save();
  }

  /** @param {() => void} open Opens another version. */
  #change(open) {
    open();
    this.#load();
    if (this.edited().length || this.#drafts.list().length) this.#save(); // so that a reload comes back to this one
    this.#view.replaced();
    this.#view.code.focus();
  }

  #load() {
    this.files = this.#drafts.files();
    this.#problems = [];
    this.choose(this.file);
    this.#listVersions();
    const outdated = this.#drafts.outdated().map((name) => name.split("/").pop());
    this.#warn(outdated.length ? `The course's ${outdated.join(" and ")} changed after you edited it. This is your copy. ` +
      "To see the new one, choose The starter under Versions." : "");
  }

  #save() {
    if (this.#drafts.save(this.files) === "forked") {
      this.#warn("Another tab changed this version, so your edits here are now a new one. Both are under Versions.");
    } else {
      this.#warn();
    }
    this.#listFiles();
    this.#listVersions();
  }

  /** @param {string} notice */
  #warn(notice = this.#notice) {
    this.#notice = notice;
    const refused = "This browser will not store your edits, so they will be lost when you leave the page. Press Download to keep them.";
    const text = Drafts.unsaved.size ? refused : notice, warning = this.#view.part("warning");
    if (warning.textContent !== text) warning.textContent = text; // or a screen reader repeats it at each key
  }

  #listFiles() {
    const inside = `${this.project.dir}/`;
    const edited = this.edited().filter((name) => !this.project.ours?.some(({ files }) => files[name] === this.files[name]));
    const option = (/** @type {string} */ name, /** @type {string} */ note) =>
      new Option((name.startsWith(inside) ? name.slice(inside.length) : name) + note, name, false, name === this.file);
    // The project's own files come first, and those of the packages that it imports after them.
    const names = Object.keys(this.files).sort((a, b) => Number(b.startsWith(inside)) - Number(a.startsWith(inside)) || a.localeCompare(b));
    this.#view.part("file").replaceChildren(
      ...names.map((name) => option(name, edited.includes(name) ? " (edited)" : "")),
      ...Object.keys(this.project.fixed ?? {}).map((name) => option(name, " (read only)")));
    this.#view.part("add").hidden = !this.project.run?.own;
    this.#view.part("remove").hidden = !this.project.run?.own || this.file === this.project.first;
  }

  #listVersions() {
    this.#view.part("forget").hidden = this.#drafts.key === "";
    this.#view.part("versions").replaceChildren(...this.#drafts.list().map(({ key, title, saved }) => editorElement("button",
      { ariaCurrent: String(key === this.#drafts.key), onclick: () => this.#change(() => this.#drafts.open(key)) },
      `Yours, from “${title}”, ${new Date(saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}`)));
  }
}
