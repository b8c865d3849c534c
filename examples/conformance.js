// A client that passes every group of the conformance kit, on the JavaScript library.
//
//     cubematch-server conform --with all -- node examples/conformance.js
//
// The library resumes the queue, a room or a party by itself, and notices a silent connection.

import { Client, legalMoves, sealHolds } from "cubematch";

/** The refusals that only mean that the room moved on first, as when a party's time is up. */
const OVERTAKEN = ["stale_ply", "wrong_phase", "no_line"];

const { CUBEMATCH_URL, CUBEMATCH_GROUP, CUBEMATCH_ROOM, CUBEMATCH_PARTY } = process.env;
const client = new Client(CUBEMATCH_URL);
let honest = true;

async function play(room) {
  // The loop below gets only the newest view, and so could skip a round's result.
  room.addEventListener("change", () => {
    if (room.view.result && !sealHolds(room.seal, room.view.result)) honest = false;
  });
  for await (const view of room) {
    const moves = legalMoves(view);
    try {
      if (view.line) await room.match();
      else if (moves.length) await room.push(moves[Math.floor(Math.random() * moves.length)]);
    } catch (error) {
      if (!OVERTAKEN.includes(error.code)) throw error;
    }
  }
  return room;
}

async function playParty() {
  const party = await client.joinParty(CUBEMATCH_PARTY);
  for await (const room of party.games()) await play(room);
  return party.room;
}

async function playAgain(room) {
  try {
    return await play(await room.rematch());
  } catch (error) {
    if (error.code !== "offer_ended") throw error;
    return room;
  }
}

let last;
if (CUBEMATCH_GROUP === "party") last = await playParty();
else if (CUBEMATCH_GROUP === "queue") last = await play(await client.quickMatch());
else last = await play(await client.join(CUBEMATCH_ROOM));
if (CUBEMATCH_GROUP === "rematch") last = await playAgain(last);

console.log(JSON.stringify(last.view));
console.log(honest ? "seal holds" : "seal broken");
client.close();
