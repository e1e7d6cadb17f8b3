// @ts-check
"use strict";

// The worker's side of a Process. A program finds "send", "looping", "Process" and "programs" among the globals,
// and may set "receive".

/** @type {{postMessage(news: WorkerNews): void}} */
let employer = globalThis;
let hired = 0;

/** @param {WorkerNews} news */
function tell(news) { employer.postMessage(news); }

// In Firefox a worker that starts and ends workers of its own sometimes hangs. So the page does that for it.
Process.hire = (order) => {
  const { port1, port2 } = new MessageChannel(), id = ++hired;
  postMessage({ hire: id, order: { ...order, port: port2 } }, { transfer: [port2] });
  return /** @type {Worker} */ (/** @type {EventTarget} */ (Object.assign(port1, { terminate: () => tell({ dismiss: id }) })));
};

/** Passes on what a program prints, but of a flood only a sample, so that the page stays quick. */
class Printer {
  static #most = 8 << 10; // characters in a moment
  static #moment = 50; // milliseconds
  #decoder = new TextDecoder();
  #since = 0;
  #spent = 0;
  #held = "";
  #fd;

  /** @param {number} fd */
  constructor(fd) { this.#fd = fd; }

  /** @param {Uint8Array} bytes */
  print(bytes) {
    this.#held += this.#decoder.decode(bytes, { stream: true });
    if (this.#held.length > 4 * Printer.#most) {
      this.#held = `${this.#held.slice(0, Printer.#most)}\n...\n${this.#held.slice(-Printer.#most)}`;
    }
    if (realNow() - this.#since > Printer.#moment) [this.#since, this.#spent] = [realNow(), 0];
    if (this.#spent < Printer.#most) this.flush();
  }

  flush() {
    if (this.#held) tell({ output: this.#held, fd: this.#fd });
    this.#spent += this.#held.length + 100; // a message has a cost of its own
    this.#held = "";
  }
}

const realNow = performance.now.bind(performance);
const printers = [new Printer(1), new Printer(2)];
const flush = () => { for (const printer of printers) printer.flush(); };
let lastHeard = 0;

const program = Object.assign(globalThis, {
  Process,
  /** @type {(message: unknown) => void} */
  receive() {},
  /** @param {unknown} message */
  send(message) {
    flush();
    tell({ message });
  },
  /** @param {string} place A loop that the program is in. */
  looping(place) {
    if (realNow() - lastHeard < 1000) return;
    lastHeard = realNow() - 800; // say so again soon, unless the program stops to listen
    flush();
    tell({ looping: place });
  },
});

/**
 * A browser's clock moves in steps, in Firefox of a whole millisecond. A timer that waits for its deadline
 * to be past, and not just reached, would spin until the next step. So each reading is a little later.
 */
function smoothClock() {
  let last = 0;
  performance.now = () => {
    const now = realNow();
    last = Math.min(Math.max(now, last + 0.001), now + 1);
    return last;
  };
}

/** Makes every run the same. Go takes the time and its random seed, which orders its maps, from these. */
function becomeVirtual() {
  let now = 0, reads = 0;
  // A program that watches the clock in a loop would otherwise never get out.
  performance.now = () => (++reads > 100_000 ? ++now : now);
  Date.now = () => 1000; // a small number, so that Go's nanoseconds are exact
  Date.prototype.getTime = () => Date.UTC(2026, 0) + now;
  crypto.getRandomValues = (bytes) => bytes;
  const { send } = program;
  Object.assign(program, {
    advance: (/** @type {number} */ milliseconds) => { now += milliseconds; },
    send: (/** @type {unknown} */ message) => {
      reads = 0;
      send(message);
    },
  });
}

/** @param {Order} order */
function start({ module, launch, port }) {
  if (port) [employer, port.onmessage] = [port, hear];
  if (launch.virtual) becomeVirtual();
  else smoothClock();
  const files = new MemoryFiles(launch.files ?? {}, (fd, bytes) => printers[fd === 1 ? 0 : 1].print(bytes));
  // Go's own object stays behind ours, to refuse the calls that ours lacks.
  const { fs: refusals } = /** @type {{fs?: object}} */ (globalThis);
  Object.setPrototypeOf(MemoryFiles.prototype, refusals ?? null);
  Object.assign(globalThis, { fs: files, programs: launch.programs });

  /** @type {(how: "exit" | "crash", code: number) => void} */
  const end = (how, code) => {
    flush();
    tell({ how, code, files: files.written() });
  };
  // The browser's own limits, such as that on the depth of calls, arrive as exceptions.
  const crash = (/** @type {unknown} */ error) => {
    printers[1].print(new TextEncoder().encode(`${error}\n${error instanceof Error ? error.stack : ""}\n`));
    end("crash", -1);
  };
  addEventListener("error", (event) => {
    event.preventDefault();
    crash(event.error ?? event.message);
  });

  const go = Object.assign(new Go(), { argv: launch.args, env: launch.env ?? {}, exit: (/** @type {number} */ code) => end("exit", code) });
  // Firefox gives the listener above no stack, so catch what we can where Go is entered.
  const resume = go._resume.bind(go);
  go._resume = () => {
    try {
      resume();
    } catch (error) {
      crash(error);
    }
  };
  go.run(new WebAssembly.Instance(module, go.importObject)).catch(crash);
}

/** @param {MessageEvent} event */
function hear({ data }) {
  lastHeard = realNow();
  if ("module" in data) start(data);
  else if ("message" in data) program.receive(data.message);
  else {
    flush();
    tell({ alive: true });
  }
}
addEventListener("message", hear);
