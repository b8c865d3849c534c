// A QR code (ISO/IEC 18004), made here so that a link need not go to any server.
// It has only what a link needs: bytes, error correction level M, and versions 1 to 15.

/** By version: how many blocks, and how many check bytes each has. */
const BLOCKS = [1, 1, 1, 2, 2, 4, 4, 4, 5, 5, 5, 8, 9, 9, 10];
const CHECKS = [10, 16, 26, 18, 24, 16, 18, 22, 22, 26, 30, 22, 22, 24, 24];

/** A module is flipped where its mask gives 0. @type {((x: number, y: number) => number)[]} */
const MASKS = [
  (x, y) => (x + y) % 2,
  (_, y) => y % 2,
  (x) => x % 3,
  (x, y) => (x + y) % 3,
  (x, y) => (Math.floor(x / 3) + (y >> 1)) % 2,
  (x, y) => ((x * y) % 2) + ((x * y) % 3),
  (x, y) => (x * y + ((x * y) % 3)) % 2,
  (x, y) => (x + y + ((x * y) % 3)) % 2,
];

/** @typedef {number[][]} Grid Rows of modules: 1 is dark, 0 light, and `FREE` awaits data. */
const FREE = -1;

/** The code for a text, or nothing if it is over 412 bytes. @param {string} text */
export function qrCode(text) {
  const bytes = [...new TextEncoder().encode(text)];
  for (let version = 1; version <= BLOCKS.length; version++) {
    const [blocks, checks] = [BLOCKS[version - 1], CHECKS[version - 1]];
    const path = dataPath(patterns(version, 0));
    const data = padded(bytes, version, (path.length >> 3) - blocks * checks);
    if (!data) continue;
    const bits = interleaved(data, blocks, checks).flatMap((byte) => bitsOf(byte, 8));
    const grids = MASKS.map((mask, number) => {
      const grid = patterns(version, number);
      for (const [n, [x, y]] of path.entries()) grid[y][x] = (bits[n] ?? 0) ^ Number(!mask(x, y));
      return grid;
    });
    const penalties = grids.map(penalty);
    return grids[penalties.indexOf(Math.min(...penalties))];
  }
  return undefined;
}

/** @template T @param {number} length @param {(n: number) => T} make */
function list(length, make) {
  return Array.from({ length }, (_, n) => make(n));
}

/** Highest first. @param {number} value @param {number} count */
function bitsOf(value, count) {
  return list(count, (n) => (value >> (count - 1 - n)) & 1);
}

/** The mode, the length, the bytes and filling, if they fit. @param {number[]} bytes @param {number} version @param {number} room */
function padded(bytes, version, room) {
  const length = version < 10 ? [bytes.length] : [bytes.length >> 8, bytes.length & 255];
  if (length.length + bytes.length >= room) return undefined;
  // The mode takes half a byte, so everything after it straddles two.
  const whole = [0b0100, ...length, ...bytes];
  const data = whole.map((byte, n) => ((byte << 4) & 255) | ((whole[n + 1] ?? 0) >> 4));
  return [...data, ...list(room - data.length, (n) => (n % 2 ? 0x11 : 0xec))];
}

/** @param {number[]} data @param {number} count @param {number} checks */
function interleaved(data, count, checks) {
  const rest = [...data];
  const blocks = list(count, (n) => rest.splice(0, Math.floor(rest.length / (count - n))));
  return [blocks, blocks.map((block) => reedSolomon(block, checks))].flatMap((rows) =>
    rows[count - 1].flatMap((_, n) => rows.flatMap((row) => row.slice(n, n + 1))),
  );
}

/** @param {number[]} block @param {number} checks */
function reedSolomon(block, checks) {
  let divisor = [1];
  for (let n = 0, root = 1; n < checks; n++, root = times(root, 2)) {
    divisor = [...divisor, 0].map((term, i, terms) => term ^ times(terms[i - 1] ?? 0, root));
  }
  return block.reduce(
    (rest, byte) => rest.map((_, i) => (rest[i + 1] ?? 0) ^ times(divisor[i + 1], byte ^ rest[0])),
    list(checks, () => 0),
  );
}

/** In the standard's field of 256 elements. @param {number} a @param {number} b */
function times(a, b) {
  let product = 0;
  for (let bit = 7; bit >= 0; bit--) {
    product = (product << 1) ^ ((product >> 7) * 0x11d) ^ (((b >> bit) & 1) * a);
  }
  return product;
}

/** A value followed by its BCH check bits. @param {number} value @param {number} checks @param {number} divisor */
function withChecks(value, checks, divisor) {
  let rest = value;
  for (let n = 0; n < checks; n++) rest = (rest << 1) ^ ((rest >> (checks - 1)) * divisor);
  return (value << checks) | rest;
}

/** Everything but the data. @param {number} version @param {number} mask @returns {Grid} */
function patterns(version, mask) {
  const size = 17 + 4 * version;
  const grid = list(size, (y) => list(size, (x) => (x === 6 || y === 6 ? (x + y + 1) % 2 : FREE)));
  /** @param {number} x @param {number} y @param {number[]} rings From the middle outwards. */
  const target = (x, y, rings) => {
    for (const [row, modules] of grid.entries()) {
      for (const column of modules.keys()) {
        const ring = Math.max(Math.abs(column - x), Math.abs(row - y));
        modules[column] = rings[ring] ?? modules[column];
      }
    }
  };
  const finder = [1, 1, 0, 1, 0];
  target(3, 3, finder);
  target(size - 4, 3, finder);
  target(3, size - 4, finder);

  const gaps = Math.floor(version / 7) + 1;
  const step = 2 * Math.ceil((size - 13) / gaps / 2);
  const centres = version > 1 ? [6, ...list(gaps, (n) => size - 7 - n * step)] : [];
  for (const x of centres) {
    for (const y of centres) {
      const onFinder = Math.min(x, y) === 6 && [6, size - 7].includes(Math.max(x, y));
      if (!onFinder) target(x, y, [1, 0, 1]);
    }
  }

  const format = withChecks(mask, 10, 0x537) ^ 0x5412;
  for (const [n, bit] of bitsOf(format, 15).reverse().entries()) {
    grid[n < 6 ? n : n < 8 ? n + 1 : size - 15 + n][8] = bit;
    grid[8][n < 8 ? size - 1 - n : n === 8 ? 7 : 14 - n] = bit;
  }
  grid[size - 8][8] = 1;
  const versionBits = version < 7 ? [] : bitsOf(withChecks(version, 12, 0x1f25), 18).reverse();
  for (const [n, bit] of versionBits.entries()) {
    const [far, near] = [size - 11 + (n % 3), Math.floor(n / 3)];
    grid[far][near] = grid[near][far] = bit;
  }
  return grid;
}

/** The free modules in the order of filling: up and down pairs of columns, from the right. @param {Grid} grid */
function dataPath(grid) {
  const size = grid.length;
  return list(size >> 1, (pair) => {
    const right = size - 1 - 2 * pair;
    const x = right > 6 ? right : right - 1;
    return list(2 * size, (n) => [x - (n % 2), pair % 2 ? n >> 1 : size - 1 - (n >> 1)]);
  })
    .flat()
    .filter(([x, y]) => grid[y][x] === FREE);
}

/** How hard a grid is to scan: long runs, false finders, solid squares and an uneven share of dark. @param {Grid} grid */
function penalty(grid) {
  const columns = grid.map((_, x) => grid.map((row) => row[x]));
  const text = [...grid, ...columns].map((modules) => modules.join("")).join(" ");
  const runs = text.match(/0{5,}|1{5,}/g) ?? [];
  const finders = text.match(/(?=00001011101|10111010000)/g) ?? [];
  const squares = grid
    .slice(1)
    .flatMap((row, y) =>
      row.filter((bit, x) => [row[x + 1], grid[y][x], grid[y][x + 1]].every((by) => by === bit)),
    );
  const dark = grid.flat().filter(Boolean).length / grid.length ** 2;
  const uneven = Math.floor(Math.abs(dark - 0.5) * 20);
  return (
    runs.join("").length - 2 * runs.length + 40 * finders.length + 3 * squares.length + 10 * uneven
  );
}
