// Reads what follows the `#` of a link, or what someone has typed.

const LONGEST_KEY = 64;
const PREFIXED = /^(\/|$|(?:watch|replay|results|transfer|card|party|screen)=)(.*)/s;
/** Each kind of code can be typed in the same field, and is told by its length. @type {Record<number, string>} */
const KINDS = { 6: "room", 8: "party", 12: "transfer", 32: "card" };

/**
 * @param {string} text
 * @returns {{kind: string, key: string}} The kind is `page`, `room`, what comes before a link's `=`,
 *   or `wrong` for what can't be a code.
 */
export function readCode(text) {
  const address = decoded(text.slice(text.lastIndexOf("#") + 1)).trim();
  const [, prefix, rest] = address.match(PREFIXED) ?? [];
  const kind = prefix?.slice(0, -1);
  if (["", "watch", "replay", "results"].includes(kind)) {
    // A link in a message often takes the sentence's full stop with it.
    return { kind: kind || "page", key: rest.replace(/[^\w-].*/s, "").slice(0, LONGEST_KEY) };
  }
  const code = (rest ?? address).replace(/[\s\p{P}\p{S}]/gu, "").toUpperCase();
  const guessed = /^[A-Z\d]+$/.test(code) ? KINDS[code.length] : undefined;
  return { kind: kind ?? guessed ?? "wrong", key: code.slice(0, LONGEST_KEY) };
}

/** A code in groups of four, to be read and typed. @param {string} code */
export function grouped(code) {
  return code.replace(/.{4}\B/g, "$& ");
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
