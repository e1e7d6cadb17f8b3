// @ts-check
"use strict";

/**
 * @typedef {object} Launch What a program is given.
 * @property {string[]} args Its name, and then its arguments.
 * @property {Record<string, string>} [env]
 * @property {boolean} [virtual] Its clock moves only when it calls the global function "advance", and nothing in it is random.
 * @property {Record<string, Uint8Array>} [files] By absolute path.
 * @property {Record<string, WebAssembly.Module>} [programs] What it may start in turn, by name.
 *
 * @typedef {object} Watch How a program is watched.
 * @property {number} [patience] For how many seconds it may run without waiting for anything. The default is no limit.
 * @property {(text: string, fd: number) => void} [onOutput]
 * @property {(message: unknown) => void} [onMessage] Gets what the program gives to the global function "send".
 *
 * @typedef {object} Ending
 * @property {"exit" | "stuck" | "crash" | "killed"} how
 * @property {number} code The exit status, or -1.
 * @property {string} output The start and the end of all that it printed.
 * @property {string} looping The file and line of a loop that it had not left, if that is known.
 * @property {Record<string, Uint8Array>} files Those that it wrote.
 *
 * @typedef {{module: WebAssembly.Module, launch: Launch, port?: MessagePort}} Order The port leads to the parent, if that is not the page.
 *
 * @typedef {{output: string, fd: number} | {message: unknown} | {looping: string} | {alive: true}
 *   | {hire: number, order: Order} | {dismiss: number}
 *   | {how: "exit" | "crash", code: number, files: Record<string, Uint8Array>}} WorkerNews From the worker.
 */

/** A Go program in a worker of its own, where it can neither freeze the page nor refuse to stop. */
class Process {
  /** The worker's script. */
  static source = "";
  static #address = "";
  static #mostOutput = 128 << 10;

  /**
   * Starts a worker. worker.js puts another function here.
   * @param {Order} order
   * @returns {Pick<Worker, "postMessage" | "terminate" | "onmessage" | "onerror">}
   */
  static hire(order) {
    Process.#address ||= URL.createObjectURL(new Blob([Process.source], { type: "text/javascript" }));
    const worker = new Worker(Process.#address);
    worker.postMessage(order, order.port ? [order.port] : []);
    return worker;
  }

  #worker;
  /** @type {Map<number, {terminate(): void}>} The workers of the programs that this one has started. */
  #children = new Map();
  #watchdog;
  #output = "";
  #looping = "";
  /** @type {(ending: Ending) => void} */
  #resolve = () => {};
  /** @type {Promise<Ending>} */
  ended = new Promise((resolve) => { this.#resolve = resolve; });

  /**
   * @param {WebAssembly.Module} module
   * @param {Launch} launch
   * @param {Watch} [watch]
   */
  constructor(module, launch, { patience = Infinity, onOutput, onMessage } = {}) {
    this.#worker = Process.hire({ module, launch });

    // Questions are counted, and not time, which also passes while a laptop sleeps.
    let unanswered = 0;
    this.#watchdog = setInterval(() => {
      if (++unanswered > 2 * patience) this.#end("stuck");
      else this.#worker.postMessage({});
    }, 500);

    this.#worker.onmessage = (/** @type {MessageEvent<WorkerNews>} */ { data }) => {
      if ("output" in data) {
        this.#keep(data.output);
        onOutput?.(data.output, data.fd);
      } else if ("message" in data) onMessage?.(data.message);
      else if ("hire" in data) this.#children.set(data.hire, Process.hire(data.order));
      else if ("dismiss" in data) this.#children.get(data.dismiss)?.terminate();
      else if ("looping" in data) this.#looping = data.looping;
      else if ("alive" in data) [unanswered, this.#looping] = [0, ""];
      else this.#end(data.how, data.code, data.files);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#keep(`${event.message ?? "the browser would not start a worker"}\n`);
      this.#end("crash");
    };
  }

  /**
   * Calls the program's global function "receive".
   * @param {unknown} message
   */
  send(message) { this.#worker.postMessage({ message }); }

  kill() { this.#end("killed"); }

  /** @param {string} text */
  #keep(text) {
    const all = this.#output + text, half = Process.#mostOutput / 2;
    this.#output = all.length > 2 * half ? `${all.slice(0, half)}\n...\n${all.slice(-half)}` : all;
  }

  /**
   * @param {Ending["how"]} how
   * @param {Ending["files"]} files
   */
  #end(how, code = -1, files = {}) {
    clearInterval(this.#watchdog);
    this.#worker.onmessage = null;
    for (const worker of [this.#worker, ...this.#children.values()]) worker.terminate();
    this.#resolve({ how, code, output: this.#output, looping: this.#looping, files });
  }
}
