// Prints the JavaScript library's facts, for surface.py: node surface.js WEB_FOLDER SERVER_URL

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, url] = process.argv.slice(2);
const library = await import(pathToFileURL(join(folder, "cubematch.js")));
const EMITS = /\bemit\((?:\w+\.)?(this|room|party), "(\w+)"/g;
const say = (fact) => console.log(`javascript ${fact}`);

/** Options are the names that a function takes apart from an argument that it can do without. */
function describeFunction(path, value, source = String(value)) {
  for (let place = 1; place <= value.length; place++) say(`${path} needs argument ${place}`);
  const [, parameters] = source.match(/\(([^)]*)\)/);
  const [, options = ""] = parameters.match(/\{([^}]*)\} = \{\}/) ?? [];
  for (const [, name] of options.matchAll(/(?:^|,)\s*(\w+)/g)) say(`${path} takes ${name}`);
}

function describeObject(path, object) {
  const prototype = Object.getPrototypeOf(object);
  for (const key of [...Object.keys(object), ...Reflect.ownKeys(prototype)]) {
    if (key === "constructor") continue;
    const member = `${path}.${key.description ?? key}`;
    say(member);
    if (typeof object[key] === "function") describeFunction(member, object[key]);
  }
}

for (const [name, value] of Object.entries(library)) {
  say(name);
  const source = String(value);
  if (source.startsWith("function")) describeFunction(name, value);
  if (value === library.Client) describeFunction(name, value, source.split("constructor")[1]);
}

const client = new library.Client(url);
describeObject("Client", client);
describeObject("room", await client.create());
describeObject("party", await client.createParty({ format: "arena" }));
describeObject("Refused", await client.join("none").catch((refusal) => refusal));
client.close();

for (const file of readdirSync(join(folder, "library"))) {
  const source = readFileSync(join(folder, "library", file), "utf8");
  for (const [, on, event] of source.matchAll(EMITS)) {
    say(`${on === "this" ? "Client" : on} emits ${event}`);
  }
}
