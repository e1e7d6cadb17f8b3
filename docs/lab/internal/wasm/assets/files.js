// @ts-check
"use strict";

/**
 * @typedef {{bytes: Uint8Array, size: number}} MemoryFile
 * @typedef {(error: {code: string} | null, result?: unknown) => void} Done
 */

/** Files in memory, behind those functions of Node's "fs" that Go's compiler, linker and tests call. */
class MemoryFiles {
  constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };
  /** @type {Map<string, MemoryFile>} */
  #files = new Map();
  /** @type {Set<string>} */
  #created = new Set();
  /** @type {({file: MemoryFile, at: number} | null)[]} By descriptor. */
  #open = [null, null, null];

  /**
   * @param {Record<string, Uint8Array>} files
   * @param {(fd: number, bytes: Uint8Array) => void} print Gets standard output and standard error.
   */
  constructor(files, print) {
    for (const [path, bytes] of Object.entries(files)) this.#files.set(path, { bytes, size: bytes.length });
    this.writeSync = print;
  }

  /** Returns the files that the program made. */
  written() {
    const made = [...this.#files].filter(([path]) => this.#created.has(path));
    return Object.fromEntries(made.map(([path, file]) => [path, file.bytes.slice(0, file.size)]));
  }

  /** @type {(path: string, flags: number, mode: number, done: Done) => void} */
  open(path, flags, _mode, done) {
    if (flags & this.constants.O_CREAT && (flags & this.constants.O_TRUNC || !this.#files.has(path))) {
      this.#files.set(path, { bytes: new Uint8Array(), size: 0 });
      this.#created.add(path);
    }
    const file = this.#files.get(path);
    if (!file) done({ code: "ENOENT" });
    else done(null, this.#open.push({ file, at: flags & this.constants.O_APPEND ? file.size : 0 }) - 1);
  }

  /** @type {(fd: number, into: Uint8Array, offset: number, length: number, at: number | null, done: Done) => void} */
  read(fd, into, offset, length, at, done) {
    const open = this.#open[fd];
    if (!open) return done(null, 0);
    const from = at ?? open.at, bytes = open.file.bytes.subarray(from, Math.min(from + length, open.file.size));
    into.set(bytes, offset);
    if (at === null) open.at += bytes.length;
    done(null, bytes.length);
  }

  /** @type {(fd: number, bytes: Uint8Array, offset: number, length: number, at: number | null, done: Done) => void} */
  write(fd, bytes, _offset, length, at, done) {
    const open = this.#open[fd];
    if (!open) {
      this.writeSync(fd, bytes);
      return done(null, length);
    }
    const { file } = open, from = at ?? open.at;
    if (from + length > file.bytes.length) {
      const larger = new Uint8Array(2 * (from + length));
      larger.set(file.bytes);
      file.bytes = larger;
    }
    file.bytes.set(bytes, from);
    file.size = Math.max(file.size, from + length);
    if (at === null) open.at += length;
    done(null, length);
  }

  /** @type {(fd: number, done: Done) => void} */
  close(_fd, done) { done(null); }

  /** @type {(fd: number, done: Done) => void} */
  fstat(fd, done) { this.#describe(this.#open[fd]?.file, done); }

  /** @type {(path: string, done: Done) => void} */
  stat(path, done) { this.#describe(this.#files.get(path), done); }

  /** @type {(file: MemoryFile | undefined, done: Done) => void} */
  #describe(file, done) {
    if (!file) return done({ code: "ENOENT" });
    const zeros = "dev ino nlink uid gid rdev blksize blocks atimeMs mtimeMs ctimeMs".split(" ").map((name) => [name, 0]);
    done(null, { ...Object.fromEntries(zeros), mode: 0o100644, size: file.size, isDirectory: () => false });
  }
}
