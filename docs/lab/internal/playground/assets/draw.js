// Draws the parts of a frame that the reader only looks at.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string | false | undefined)} children Those that are not there are left out.
 */
function box(tag, className, ...children) {
  return Object.assign(element(tag, ...children.flatMap((child) => (child ? [child] : []))), { className });
}

/**
 * @template Item
 * @param {Item} item
 * @param {(Item | undefined)[] | undefined} before What the last frame had in its place.
 * @returns {string} a class that marks a change
 */
function freshness(item, before) {
  return before?.some((old) => JSON.stringify(old) === JSON.stringify(item)) ? "" : "fresh";
}

/** @type {(title: string, caption: string, ...content: Node[]) => HTMLElement} */
function drawPart(title, caption, ...content) {
  return box("div", "structure", box("h3", "", `${title} `, element("small", caption)), ...content);
}

/** @type {(items: Node[], className?: string) => HTMLElement} */
function drawList(items, className = "") {
  return items.length ? box("ol", `items ${className}`, ...items) : box("p", "empty", "empty");
}

/** @type {(names?: string[], before?: string[]) => HTMLElement} */
function drawNames(names = [], before = []) {
  return drawList(names.map((name) => box("li", freshness(name, before), name)));
}

/** @type {(label: string, bytes?: Bytes, before?: Bytes) => HTMLElement | undefined} */
function drawBuffer(label, bytes, before) {
  if (!bytes) return undefined;
  const cells = bytes.size <= 16 ? Array.from({ length: bytes.size }, (_, i) => element("span", bytes.text[i] ?? "")) : [];
  const contents = cells.length ? box("code", "bytes cells", ...cells) : box("code", "bytes", bytes.text);
  contents.classList.toggle("fresh", bytes.used > 0 && bytes.text !== before?.text);
  const count = bytes.size <= 64 ? `${bytes.used}/${bytes.size}` : String(bytes.used);
  const fill = bytes.used === bytes.size ? box("small", "full", "full") : element("small", count);
  return box("div", "buffer", element("small", label), contents, fill);
}

/** @type {(d: Descriptor, before?: Descriptor) => HTMLElement} */
function drawDescriptor(d, before) {
  const ready = d.ready && box("span", "badge", d.ready === "write" ? "writable" : "readable");
  return box("div", d.named ? "card named" : "card",
    box("p", "name", element("b", d.name), d.fd && element("small", `fd ${d.fd}`), ready),
    d.listens && box("div", "buffer", element("small", "backlog"), drawNames(d.backlog, before?.backlog)),
    drawBuffer(d.send ? "receive" : "holds", d.receive, before?.receive),
    drawBuffer("send", d.send, before?.send),
    d.note && element("small", d.note));
}

/** @type {(now: Frame["kernel"], before: Frame["kernel"], traced: boolean) => Node[]} */
function drawKernel({ descriptors = [], watcher }, before, traced) {
  const parts = descriptors.map((d) => drawDescriptor(d, before.descriptors?.find(({ name }) => name === d.name)));
  if (!watcher) return parts.length ? parts : [box("p", "empty", "No sockets are open.")];
  const interests = drawList((watcher.interests ?? []).map((row) =>
    box("li", freshness(row, before.watcher?.interests), `${row.name} `, box("i", row.value.includes("write") ? "full" : "", row.value))));
  const ready = drawNames(watcher.ready, before.watcher?.ready);
  return [...parts,
    watcher.kept ? drawPart("Interest set", `What ${watcher.name} watches for.`, interests) : drawPart(`Given to ${watcher.name}`, "Forgotten after the call.", interests),
    watcher.kept && !traced ? drawPart("Ready list", "The next wait checks these.", ready) : drawPart("The answer", "What the call found ready.", ready)];
}

/** @type {(frame: Frame, before: Frame, name: (callback?: Place | null) => string) => Node[]} */
function drawStructures({ program: now = {}, sum }, { program: before = {}, sum: oldSum }, name) {
  /** @type {(heads: string[], rows: HTMLElement[]) => HTMLElement} */
  const table = (heads, rows) => element("table", element("tr", ...heads.map((head) => element("th", head))), ...rows);
  /** @type {(className: string, ...cells: string[]) => HTMLElement} */
  const row = (className, ...cells) => box("tr", className, ...cells.map((cell) => element("td", cell)));
  const parts = [];
  if (now.map) {
    parts.push(drawPart("The map", "From fd to callbacks.", table(["fd", "onRead", "onWrite"], now.map.map((entry) =>
      row(freshness(entry, before.map), /^\d/.test(entry.name) ? entry.name : `${entry.fd} ${entry.name}`, name(entry.onRead), name(entry.onWrite))))));
  }
  if (now.inbox) parts.push(drawPart("The inbox", "From other goroutines.", drawNames(now.inbox.map(name), before.inbox?.map(name))));
  if (now.hook) parts.push(drawPart("The hook", "It runs before each wait.", drawNames([name(now.hook)], [name(before.hook)])));
  if (now.owed) {
    parts.push(drawPart("Owed", "Read, but not yet written back.", drawList(now.owed.map((owed) =>
      box("li", owed.value && freshness(owed, before.owed), `${owed.name} `, owed.value ? element("b", owed.value) : element("i", "nothing"))))));
  }
  if (now.timers) {
    const timers = now.timers.map((timer) => box("li", freshness(timer, before.timers),
      element("b", `${timer.when} ms`), ` ${name(timer.fire)} `, element("i", timer.every ? `every ${timer.every} ms` : (timer.owner ?? ""))));
    parts.push(drawPart("The timer list", "The head comes first.", drawList(timers, "chain"),
      box("p", "sum", element("small", "Timeout of the last wait"), box("code", sum === oldSum ? "" : "fresh", sum ?? "none yet"))));
  }
  return parts;
}

/** @param {Frame} frame */
function callText({ call = "", result, mood }) {
  return result ? `${call} = ${result}` : call + (mood === "sleep" ? " …" : "");
}

/** @type {(frame: Frame, className?: string) => HTMLElement} */
function drawEvent(frame, className = "") {
  return box("li", `${frame.mood} ${className}`,
    frame.printed && element("samp", frame.printed), frame.call && element("code", callText(frame)), element("span", frame.says));
}

/**
 * @param {Frame} frame
 * @param {number} chapter Each count waits for the chapter that explains it.
 */
function drawCounts({ counts: { useful, wasted, handed } }, chapter) {
  /** @type {(count: number, what: string) => HTMLElement} */
  const figure = (count, what) => element("span", element("b", count.toLocaleString("en-GB")), ` ${count === 1 ? what.replace(/(call|fd)s/, "$1") : what}`);
  if (chapter < 2) return [figure(useful + wasted, "calls")];
  return [figure(useful, "useful calls"), figure(wasted, "wasted"), ...(chapter < 3 ? [] : [figure(handed, "fds handed over")])];
}
