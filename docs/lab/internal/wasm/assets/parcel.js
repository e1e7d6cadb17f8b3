// @ts-check
"use strict";

const parcelFolder = new URL("parcels/", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/**
 * Loads what Folder.Add stored.
 * @param {string} name
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
async function loadParcel(name) {
  /** @type {HTMLScriptElement & {parcel?: string}} */
  const script = document.createElement("script");
  script.src = `${parcelFolder}${name}.js`;
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`Could not load ${script.src}. If the book was rebuilt, reload this page.`));
    document.head.append(script);
  }).finally(() => script.remove());

  const text = script.parcel ?? ""; // seven bits to a character
  const packed = new Uint8Array((text.length * 7) / 8);
  for (let i = 0, at = 0, held = 0, bits = 0; i < text.length; i++) {
    held = (held << 7) | (text.charCodeAt(i) & 127);
    bits += 7;
    if (bits < 8) continue;
    bits -= 8;
    packed[at++] = held >> bits;
  }
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}

/**
 * Loads a parcel that holds a program.
 * @param {string} name
 */
async function loadModule(name) {
  return WebAssembly.compile(await loadParcel(name));
}
