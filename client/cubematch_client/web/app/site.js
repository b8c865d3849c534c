// What the server has written into the page about itself, and the files that it lists there.

import { fetchText, retryLoad } from "./loading.js";
import { byId } from "./ui/dom.js";

const facts = JSON.parse(byId("site").textContent ?? "");

/** Each language's own name, by its tag. @type {Record<string, string>} */
export const languages = facts.languages;
/** Where the home network finds this server. @type {string | undefined} */
export const lanAddress = facts.lan;
/** A `mailto:` or `https:` link to whoever runs the server. @type {string | undefined} */
export const contact = facts.contact;
/** A family's own characters. @type {{name: string, picture: string}[] | undefined} */
export const theme = facts.theme;

/** Where a file is cached for good. @param {string} name Such as `lang/en.json`. @returns {string} */
export function addressOf(name) {
  return facts.addresses[name];
}

/** A file that the page can't start without, however many tries it takes. @param {string} name */
export async function fetchNeeded(name) {
  return (await retryLoad(() => fetchText(addressOf(name)))) ?? "";
}
