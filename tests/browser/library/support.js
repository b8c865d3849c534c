// The library talks to a real server here, through sockets that a test can listen to and spoil.

import { once } from "node:events";
import { connect } from "node:net";
import { Client, legalMoves } from "cubematch";

export * from "cubematch";

/** One client's sockets. Each has a URL of its own, which is how a socket finds its tap. */
class Tap extends EventTarget {
  static all = [];
  sockets = [];
  sent = [];
  /** Return true to keep a frame from the library. */
  loses = () => false;
  /** Return a frame to answer a request in the server's place. */
  answers = () => undefined;
  /** Return true to keep a request from the server, and leave it unanswered. */
  swallows = () => false;
  /** Fields to take out of each request, as an older node would pass them over. */
  unknownFields = [];

  inject(frame) {
    this.sockets.at(-1).onmessage?.({ data: JSON.stringify(frame) });
  }

  cut(code = 1006) {
    this.sockets.at(-1).onclose({ code });
  }

  requests(type) {
    return this.sent.filter((request) => request.type === type);
  }

  /** Cut the link in place of delivering the reply to the next request of this type. */
  loseReplyTo(type) {
    const earlier = this.requests(type).length;
    this.loses = ({ re }) => {
      if (re === undefined || re !== this.requests(type)[earlier]?.id) return false;
      this.cut(1012);
      return true;
    };
  }
}

globalThis.WebSocket = class extends WebSocket {
  constructor(url) {
    const [address, index] = url.split("#");
    super(address);
    this.tap = Tap.all[index];
    this.tap.sockets.push(this);
    this.addEventListener("message", (event) => {
      const frame = JSON.parse(event.data);
      if (this.tap.loses(frame)) event.stopImmediatePropagation();
      this.tap.dispatchEvent(new Event(frame.type));
    });
  }

  send(text) {
    const request = JSON.parse(text);
    this.tap.sent.push(request);
    if (this.tap.swallows(request)) return;
    const answer = this.tap.answers(request);
    const known = (key, value) => (this.tap.unknownFields.includes(key) ? undefined : value);
    if (answer) queueMicrotask(() => this.tap.inject({ ...answer, re: request.id }));
    else super.send(JSON.stringify(request, known));
  }
};

export function player(t, identity) {
  const tap = new Tap();
  const client = new Client(`${process.env.NODE_WS}#${Tap.all.push(tap) - 1}`, identity);
  t.after(() => client.close());
  return { client, tap };
}

export async function online(client) {
  while (!client.online) await once(client, "status");
}

export async function until(room, holds) {
  while (!holds(room.view)) await once(room, "change");
}

/** Two players in a dealt room, with the host to open. */
export async function table(t, options) {
  const [host, guest] = [player(t), player(t)];
  host.room = await host.client.create({ starter: "host", ...options });
  guest.room = await guest.client.join(host.room.code);
  await until(host.room, (view) => view.phase === "opening");
  return { host, guest };
}

export async function pushAnything(room) {
  await until(room, (view) => view.turn === view.seat);
  await room.push(legalMoves(room.view)[0]);
}

/** Have pytest `kill` or `stop` the server, and start it again. */
export async function restart(how) {
  const control = connect(Number(process.env.NODE_CONTROL), "127.0.0.1");
  control.write(`${how}\n`);
  await once(control.resume(), "close");
}
