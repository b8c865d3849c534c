// Hands the player a file.

/**
 * It is named by a time on the player's own clock.
 * @param {Blob} file
 * @param {string} stem
 * @param {number} time
 * @param {string} suffix
 */
export function saveFile(file, stem, time, suffix) {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, -1).replaceAll(":", "").replace(/[T.]/g, "-");
  const [href, download] = [URL.createObjectURL(file), `${stem}-${stamp}.${suffix}`];
  Object.assign(document.createElement("a"), { href, download }).click();
}
