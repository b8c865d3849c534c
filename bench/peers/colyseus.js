// The game on Colyseus: `node colyseus.js PORT tuned|default [REDIS_URL]`. Given a Redis, it saves
// each deal and move there before it tells anyone.

import { Room, Server } from "@colyseus/core";
import { Encoder, StateView } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { holeOf } from "../driver/board.js";
import { MESSAGE, PHASES, pack, ROWS, Side, State } from "./colyseus-state.js";
import { ready } from "./ready.js";
import * as rules from "./rules.js";
import { moveText, Saves } from "./saves.js";

const port = Number(process.argv[2]);
const tuned = process.argv[3] === "tuned";
const redis = process.argv[4];
const saves = redis && (await new Saves().connect(decodeURI(new URL(redis).pathname)));
const NEVER_MS = 2 ** 31 - 1;

// Each room has two such buffers. This is the least that holds the reveal of a short game.
if (tuned) Encoder.BUFFER_SIZE = 2 * 1024;

class Table extends Room {
  maxClients = 2;
  state = new State();
  /** @type {rules.Game | undefined} */
  game;
  callTimer;
  /** While a move is being saved, those that came after it. @type {(() => void)[] | undefined} */
  held;

  onCreate() {
    if (tuned) {
      // With no patch timer, a room that has no simulation ticks its clock 60 times a second.
      this.setSimulationInterval(() => {}, NEVER_MS);
      this.patchRate = null;
    }
    this.onMove(MESSAGE.push, (seat, [ply, hole, face]) =>
      rules.push(this.game, seat, ply, hole, face),
    );
    this.onMove(MESSAGE.call, (seat) => rules.call(this.game, seat));
    this.onMove(MESSAGE.resign, (seat) => rules.resign(this.game, seat));
    this.onMove(MESSAGE.again, () => (this.game.phase === "over" ? this.deal() : "wrong_phase"));
  }

  onJoin(client) {
    const side = new Side();
    client.userData = this.state.sides.push(side) - 1;
    client.view = new StateView();
    client.view.add(side);
    if (client.userData === 1) {
      this.deal();
      this.commit();
    }
  }

  onDispose() {
    clearTimeout(this.callTimer);
  }

  onMove(type, move) {
    const take = (client, bytes) => {
      if (this.held) return this.held.push(() => take(client, bytes));
      const refusal = this.game ? move(client.userData, bytes) : "wrong_phase";
      if (refusal) client.send(MESSAGE.refused, refusal);
      else this.commit(type, client.userData, bytes[1], bytes[2]);
    };
    this.onMessageBytes(type, take);
  }

  deal() {
    this.game = rules.deal();
  }

  commit(type, seat, hole, face) {
    if (!saves) return this.show();
    this.held = [];
    if (this.game.phase === "opening") saves.deal(this.roomId, this.game.deal, this.saved);
    else saves.move(this.roomId, moveText(type, seat, hole, face), this.saved);
  }

  saved = () => {
    const { held } = this;
    this.held = undefined;
    this.show();
    for (const take of held) take();
  };

  show() {
    const { game, state } = this;
    if (game.phase === "opening") {
      state.seal = game.seal;
      state.result = "";
      for (const seat of [0, 1]) for (const row of ROWS.keys()) this.showRow(seat, row);
    }
    state.phase = PHASES.indexOf(game.phase);
    state.ply = game.ply;
    state.turn = game.turn;
    state.last = game.last;
    for (let seat = 0; seat < 2; seat++) {
      const side = state.sides[seat];
      const hand = rules.handOf(game, seat);
      if (game.ply) this.showRow(seat, Math.floor(holeOf(seat, game.last) / 5));
      side.hand = pack(hand);
      side.fill = pack(rules.fillOf(game, seat, hand));
      side.line = game.line && game.turn === seat ? game.line.join() : "";
    }
    if (game.phase === "calling") {
      state.deadline = Date.now() + rules.CALL_MS;
      this.callTimer = setTimeout(() => {
        if (!rules.call(game, game.turn)) this.commit(MESSAGE.call, game.turn);
      }, rules.CALL_MS);
    } else if (game.phase === "over") {
      clearTimeout(this.callTimer);
      state.deadline = 0;
      state.result = JSON.stringify(game.result);
    }
    if (tuned) this.broadcastPatch();
  }

  showRow(seat, row) {
    const faces = [0, 1, 2, 3, 4].map((column) => rules.shows(this.game, seat, row * 5 + column));
    this.state.sides[seat][ROWS[row]] = pack(faces);
  }
}

// Tuned, it checks a link as seldom as Cubematch does, and not every three seconds.
const transport = new WebSocketTransport(tuned ? { pingInterval: 10_000 } : {});
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("table", Table);
await server.listen(port, "127.0.0.1");
ready();
