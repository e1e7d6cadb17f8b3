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

  const text = atob(script.parcel ?? "");
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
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
