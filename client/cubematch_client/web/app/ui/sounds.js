// A toy xylophone, synthesised, so there is nothing to download.

import { state } from "../state.js";

/** Each tune is the seconds from note to note, then its notes in semitones above middle C. */
const TUNES = {
  pick: [0.06, 19],
  push: [0.07, 0, -7],
  yourTurn: [0.11, -5, 12, 16],
  refused: [0.11, -8, -9],
  line: [0.09, 12, 14, 16, 19, 24],
  card: [0.05, 7, 14],
  steal: [0.16, -3, 0, 3, 4, 3, 0, -3, 9],
  won: [0.13, 12, 16, 19, 24, 19, 24, 28],
  lost: [0.2, 16, 12, 14, 12],
};
const MIDDLE_C = 261.6;
const RING_SECONDS = 0.35;

/** @type {AudioContext | undefined} */
let audio;

/** Browsers let sound start only from a tap or a key. */
export function allowSound() {
  if (!state.choices.sound || !globalThis.AudioContext || audio?.state === "running") return;
  // One that an iPhone's sleep has stopped may never resume, and holds the tunes that it missed.
  audio?.close();
  audio = new AudioContext();
  audio.resume().catch(() => {}); // It is refused if the next tap closes this one first.
}

/** @param {keyof typeof TUNES} tune */
export function play(tune) {
  if (!state.choices.sound || !audio) return;
  const [gap, ...notes] = TUNES[tune];
  for (const [place, note] of notes.entries()) {
    const start = audio.currentTime + place * gap;
    const frequency = MIDDLE_C * 2 ** (note / 12);
    const bar = new OscillatorNode(audio, { type: "triangle", frequency });
    const mallet = new GainNode(audio, { gain: 0 });
    mallet.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.18, start + 0.005);
    mallet.gain.exponentialRampToValueAtTime(0.001, start + RING_SECONDS);
    bar.connect(mallet).connect(audio.destination);
    bar.start(start);
    bar.stop(start + RING_SECONDS);
  }
}
