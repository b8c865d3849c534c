// Both seats of one room, which the page takes for a single room. Its `view` is all that the page
// gets to draw, so this is the one place that says whose side may be seen.

import { emit } from "../../library/events.js";
import { client } from "../session.js";
import { update } from "../state.js";
import { partnerLost } from "./partners.js";

/** @import { Client } from "../../library/client.js" */
/** @import { Room } from "../../library/room.js" */
/** @import { Push } from "../../library/types.js" */
/** @import { View } from "../state.js" */

/** Long enough to see one's own cube land. */
const LINGER_MS = 700;

/** Events: `change` and `gone`. */
export class SharedRoom extends EventTarget {
  /** The seat that has lifted the cover. @type {number | undefined} */
  #holder;
  /** Each seat's newest view. @type {View[]} */
  #views;
  /** Each seat's view before the last push. @type {(View | undefined)[]} */
  #earlier = [];
  /** The ply at which the cover was last lifted. */
  #lifted = -1;
  /** @type {number | undefined} */
  #lingering;
  #rooms;
  #partner;
  #onRematch;
  #left = new AbortController();

  /**
   * @param {Room[]} rooms By seat.
   * @param {Client} partner The second connection, which is closed on leaving.
   * @param {(code: string) => void} onRematch Hears of the next room before the page does.
   */
  constructor(rooms, partner, onRematch) {
    super();
    this.code = rooms[0].code;
    this.#rooms = rooms;
    this.#partner = partner;
    this.#onRematch = onRematch;
    this.#views = rooms.map(({ view }) => view);
    /** @type {View} */
    this.view = covered(this.#views[0]);
    this.#listen();
    this.#refresh();
  }

  /** Show the mover's side, as it was and then as the last push has left it. */
  lift() {
    const { seat, ply } = this.view;
    const view = this.#views[seat];
    if (!this.view.covered || view.turn !== seat || view.ply !== ply) return;
    this.#holder = seat;
    const before = this.#lifted === ply ? undefined : beforePush(view, this.#earlier[seat]);
    this.#lifted = ply;
    if (before) this.#show(shared(before));
    this.#show(shared(view));
  }

  /** @param {Push} push */
  push(push) {
    return this.#rooms[this.view.seat].push(push);
  }

  match() {
    return this.#rooms[this.view.seat].match();
  }

  resign() {
    return this.#rooms[this.view.seat].resign();
  }

  /** Both players are here, so an offer is an agreement. */
  async offerDraw() {
    await Promise.all(this.#rooms.map((room) => room.offerDraw()));
  }

  async rematch() {
    const next = await Promise.all(this.#rooms.map((room) => room.rematch({ lapses: true })));
    return next[0];
  }

  /** @param {unknown} [error] Why one of the seats was lost. */
  async leave(error) {
    if (this.#left.signal.aborted) return;
    this.#left.abort();
    clearTimeout(this.#lingering);
    this.#partner.close();
    const leaving = this.#rooms.map((room) => room.leave());
    emit(this, "gone", error);
    if (client.online) update({ offline: false });
    await Promise.all(leaving);
  }

  #listen() {
    const { signal } = this.#left;
    const partner = this.#partner;
    for (const room of this.#rooms) {
      room.addEventListener("change", () => this.#refresh(), { signal });
      room.addEventListener("gone", ({ detail }) => this.leave(partnerLost(partner) ?? detail), {
        signal,
      });
    }
    const report = () => update({ offline: !partner.online || !client.online });
    partner.addEventListener("status", () => partner.error || report(), { signal });
    addEventListener("online", () => partner.wake(), { signal });
    // Whoever wakes the phone may not be who put it down.
    const onVisibility = () => (document.hidden ? this.#cover() : partner.wake());
    document.addEventListener("visibilitychange", onVisibility, { signal });
  }

  #refresh() {
    this.#rooms.forEach(({ view }, seat) => {
      if (view.ply !== this.#views[seat].ply) this.#earlier[seat] = this.#views[seat];
      this.#views[seat] = view;
      if (view.next_room) this.#onRematch(view.next_room);
    });
    const held = this.#views[this.#holder ?? -1];
    if (held && !held.result && held.round === this.view.round) {
      if (held.turn !== held.seat) this.#lingering ??= setTimeout(() => this.#cover(), LINGER_MS);
      return this.#show(shared(held));
    }
    const [first, second] = this.#views;
    // The two connections hear of a change one after the other.
    if (first.ply !== second.ply || first.phase !== second.phase) return;
    this.#release();
    this.#show(first.result ? shared(this.#views[first.result.caller ?? 0]) : covered(first));
  }

  #cover() {
    if (this.#holder === undefined) return;
    this.#release();
    this.#show(covered(this.view));
    this.#refresh();
  }

  #release() {
    clearTimeout(this.#lingering);
    this.#holder = this.#lingering = undefined;
  }

  /** @param {View} view */
  #show(view) {
    this.view = view;
    emit(this, "change");
  }
}

/** A seat's view, less what only passes between two devices. @param {View} view @returns {View} */
function shared({ watch_key, rematch, rematch_ended, draw_offer, ...view }) {
  const [first, second] = view.players;
  // The cover is tapped by picture, so each player keeps one, and the two differ.
  const alike = second?.picture === first.picture;
  const pictures = [first.picture ?? "me", alike ? "friend" : (second?.picture ?? "friend")];
  const players = view.players.map((player, seat) => ({
    ...player,
    online: true,
    picture: /** @type {number} */ (pictures[seat]),
  }));
  return { ...view, players, shared: true };
}

/** Only what both players know. @param {View} view @returns {View} */
function covered({ mode, phase, ply, round, turn, players, score, series, seal }) {
  const known = { mode, phase, ply, round, turn, players, score, series, seal };
  return shared({ ...known, seat: turn ?? 0, board: {}, covered: true });
}

/**
 * The mover's view before the other player's push, if that was the last one.
 * @param {View} view
 * @param {View} [earlier] A page that has been reloaded has none.
 */
function beforePush(view, earlier) {
  const { last, ply, seat, phase, board } = view;
  if (!last) return undefined;
  if (earlier?.ply === ply - 1) return earlier.turn === seat ? undefined : earlier;
  if (phase !== "playing") return undefined;
  const { [last]: _, ...untouched } = board ?? {};
  return { ...view, ply: ply - 1, turn: 1 - seat, board: untouched, hand: undefined };
}
