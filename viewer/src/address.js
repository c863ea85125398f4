// The part of the address after `#`, which says what is shown, so that reload, Back and links work.

/**
 * The first three choose a view. The others say where in it the reader is.
 * @typedef {"view" | "test" | "tab" | "step" | "graph" | "filter" | "scroll" | "file"} Part
 * @typedef {Partial<Record<Part, string>>} Address
 */

/** In milliseconds. Browsers refuse to change the address much more often. */
const ADDRESS_PAUSE = 350;

/**
 * Where the reader last was in each view, for a link that does not say.
 * @type {Map<string, Address>}
 */
const lastPlaces = new Map();
/** @type {Address} */
let currentAddress = {};
/** The hash as it was last read or written. If it differs, the reader has gone elsewhere. */
let knownHash = "";
let [addressTimer, isAddressBehind] = [0, false];

/** @param {Address} address */
export function linkTo(address) {
  const parts = Object.entries(address).filter(([, value]) => value);
  return `#${new URLSearchParams(parts)}`;
}

/** @returns {Address} */
export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * Says which view is now shown, and gives the place in it.
 * @param {Address} view
 */
export function enterView(view) {
  currentAddress = { ...view, ...lastPlaces.get(linkTo(view)), ...readAddress(), ...view };
  lastPlaces.set(linkTo(view), currentAddress);
  knownHash = location.hash;
  isAddressBehind = true;
  queueMicrotask(writeAddress);
  return { ...currentAddress };
}

/**
 * Notes a move within the view. It adds nothing to the browser's history.
 * @param {Address} place
 */
export function notePlace(place) {
  Object.assign(currentAddress, place);
  isAddressBehind = true;
  if (addressTimer === 0) writeAddress();
}

function writeAddress() {
  if (!isAddressBehind || location.hash !== knownHash) return;
  isAddressBehind = false;
  history.replaceState(null, "", linkTo(currentAddress));
  knownHash = location.hash;
  clearTimeout(addressTimer);
  addressTimer = window.setTimeout(() => {
    addressTimer = 0;
    writeAddress();
  }, ADDRESS_PAUSE);
}

// Back is to return to the very place from which a link was followed.
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("a")) writeAddress();
});
