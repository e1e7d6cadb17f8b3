// @ts-check

/**
 * One version of the reader's edits, stored as JSON under "eventloop.edits.v1/SHELF/ID".
 * A later format must use another prefix, and go on reading this one.
 * @typedef {object} Draft
 * @property {string} title What it was started from.
 * @property {number} saved When, in milliseconds since 1970.
 * @property {Record<string, string | null>} files The whole of each file that differs from the starter; null if deleted.
 * @property {Files} starters What those files were in the starter at the first edit.
 */

/** Keeps the versions of one project. It writes only over text that it has itself read or written. */
class Drafts {
  /** @type {Map<string, string>} What the browser refused to store. */
  static unsaved = new Map();

  #prefix;
  #starter;
  /** @type {Draft} */
  #draft = { title: "", saved: 0, files: {}, starters: {} };
  /** @type {string | null} The stored text, when this tab last saw it. */
  #seen = null;
  key = "";

  /**
   * Opens the version that was saved last.
   * @param {Project} project
   */
  constructor({ shelf, starter }) {
    this.#prefix = `eventloop.edits.v1/${shelf}/`;
    this.#starter = starter;
    this.#openLatest();
  }

  /** Returns the versions, the latest first. */
  list() {
    const keys = new Set(Drafts.unsaved.keys());
    try {
      for (const key of Object.keys(localStorage)) keys.add(key);
    } catch {
      // Saving will say so.
    }
    return [...keys]
      .filter((key) => key.startsWith(this.#prefix))
      .flatMap((key) => Drafts.#parse(Drafts.#read(key)).map((draft) => ({ key, ...draft })))
      .sort((a, b) => b.saved - a.saved);
  }

  /** @param {string} key */
  open(key) {
    this.key = key;
    this.#seen = Drafts.#read(key);
    this.#draft = Drafts.#parse(this.#seen)[0] ?? this.#draft;
  }

  /**
   * Starts a new version, unless one is already just like it.
   * @param {string} title
   * @param {Files} files
   */
  begin(title, files) {
    const changes = JSON.stringify(this.#changes(files));
    const twin = this.list().find((draft) => JSON.stringify(draft.files) === changes);
    if (twin) this.open(twin.key);
    else [this.key, this.#draft] = ["", { title, saved: 0, files: this.#changes(files), starters: {} }];
  }

  /** Deletes the open version, unless another tab has changed it, and opens the latest of the rest. */
  forget() {
    const mine = Drafts.#read(this.key) === this.#seen;
    if (mine && !Drafts.unsaved.delete(this.key)) localStorage.removeItem(this.key);
    this.#openLatest();
  }

  #openLatest() {
    const [latest] = this.list();
    if (latest) this.open(latest.key);
    else this.begin("The starter", this.#starter);
  }

  /** Returns every file of the open version. */
  files() {
    const all = Object.entries({ ...this.#starter, ...this.#draft.files });
    return Object.fromEntries(all.flatMap(([name, text]) => (text === null ? [] : [[name, text]])));
  }

  /** Returns the edited files whose starter has changed since. */
  outdated() {
    return Object.keys(this.#draft.starters).filter((name) => this.#draft.starters[name] !== this.#starter[name]);
  }

  /**
   * @param {Files} files
   * @returns {"saved" | "forked" | "refused"}
   */
  save(files) {
    const forked = this.key !== "" && Drafts.#read(this.key) !== this.#seen;
    if (forked || this.key === "") this.key = this.#prefix + Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
    const changes = this.#changes(files), before = { ...this.#starter, ...this.#draft.starters };
    const starters = Object.fromEntries(Object.entries(before).filter(([name]) => name in changes));
    this.#draft = { title: this.#draft.title, saved: Date.now(), files: changes, starters };
    this.#seen = JSON.stringify(this.#draft);
    try {
      localStorage.setItem(this.key, this.#seen);
    } catch {
      Drafts.unsaved.set(this.key, this.#seen);
      return "refused";
    }
    Drafts.unsaved.delete(this.key);
    return forked ? "forked" : "saved";
  }

  /** @param {Files} files */
  #changes(files) {
    const names = Object.keys({ ...this.#starter, ...files }).filter((name) => files[name] !== this.#starter[name]);
    return Object.fromEntries(names.sort().map((name) => [name, files[name] ?? null]));
  }

  /** @param {string} key */
  static #read(key) {
    try {
      return Drafts.unsaved.get(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  }

  /**
   * @param {string | null} text
   * @returns {Draft[]} None if the text is damaged, in which case it is left as it is.
   */
  static #parse(text) {
    try {
      const draft = JSON.parse(text ?? "");
      const texts = [...Object.values(draft.files), ...Object.values(draft.starters)];
      return texts.every((file) => file === null || typeof file === "string") ? [draft] : [];
    } catch {
      return [];
    }
  }
}
