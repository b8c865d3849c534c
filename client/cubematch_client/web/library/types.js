// The protocol's shapes, for the type checker and for editors. No browser loads this file.

/**
 * What a request may name. A frame has plain strings, since a later server may know more.
 * @typedef {"classic" | "points"} Mode
 * @typedef {"easy" | "medium" | "hard"} Level
 * @typedef {"host" | "guest" | "toss"} Starter
 * @typedef {"people" | "bots"} Ladder
 */

/**
 * @typedef {[number, number]} Pair
 * @typedef {Record<string, number>} Side The character in each hole. The empty hole has no key.
 * @typedef {{hole: string, face?: number}} Push The opening has no face.
 * @typedef {{picture?: number, generated?: boolean}} Pictured What comes beside any name.
 * @typedef {Pictured & {id: string, name: string, rating?: number}} Named
 * @typedef {Named & {public_name?: string, bot?: boolean, provisional?: boolean, card_made?: number}} Player
 * @typedef {Named & {online: boolean, bot?: string, deleted?: boolean}} Seated
 */

/**
 * @typedef {object} Result
 * @property {string} reason
 * @property {number} [winner]
 * @property {number} [caller]
 * @property {number} [character]
 * @property {string[]} [line] As the caller sees it.
 * @property {[Pair, Pair]} [cards]
 * @property {Side} [other_side]
 * @property {string} [deal]
 * @property {(Push & {seat: number})[]} [pushes]
 * @property {string} [cause] Of an abort: `resign`, `timeout`, `absent`, `idle`, `declined`,
 *   `banned` or `time_up`. With `timeout`: `absent` if the game was claimed.
 * @property {number} [by] With `cause`: the seat that caused it.
 */

/**
 * @typedef {object} View
 * @property {string} mode
 * @property {string} phase
 * @property {number} seat
 * @property {Seated[]} players
 * @property {number} ply
 * @property {number} [round] From 0, once dealt. A 0.1.0 server leaves it out.
 * @property {number} [turn]
 * @property {Side} [board]
 * @property {[Pair, Pair, Pair]} [hand]
 * @property {string} [last]
 * @property {number[]} [fill]
 * @property {string[]} [line]
 * @property {number} [deadline]
 * @property {string} [seal]
 * @property {string} [watch_key]
 * @property {boolean} [watching]
 * @property {Pair} [score]
 * @property {Pair} [cards]
 * @property {Result} [result]
 * @property {number[]} [rematch]
 * @property {string} [next_room]
 * @property {Pair} [series]
 * @property {string} [replay_key]
 * @property {number} [turn_seconds]
 * @property {boolean} [listed]
 * @property {number} [claim_at]
 * @property {Pair} [rating_change]
 * @property {string} [rating_held] Why a rated game left your rating alone.
 * @property {{seat: number, why: string}} [rematch_ended]
 * @property {string} [next_key]
 * @property {number} [turn_days]
 * @property {string} [challenged] While a challenge waits: the `id` of the player challenged.
 * @property {number} [draw_offer] The seat that offers a draw.
 * @property {number} [next_draw_ply] From when you may offer a draw again.
 * @property {string} [party] In a party's game: the party's code.
 */

/**
 * @typedef {object} LiveGame
 * @property {string} room
 * @property {string} mode
 * @property {string} phase
 * @property {number} seat
 * @property {number} moved
 * @property {number} ply
 * @property {number} [turn]
 * @property {number} [deadline]
 * @property {number} [turn_seconds]
 * @property {number} [turn_days]
 * @property {boolean} [invited] A challenge that you have not answered. Joining accepts it.
 * @property {Named & {bot?: string}} [opponent]
 * @property {boolean} [listed]
 * @property {string} [party]
 */

/**
 * @typedef {{host?: string, bot?: string, mode?: string, starter?: string, turn_seconds?: number}} Terms
 * @typedef {Pictured & Terms & {room: string, state: string, turn_days?: number}} Invitation
 * @typedef {{id: string, label?: string, seen?: number, current?: boolean}} Device
 * @typedef {Named & {wins: Pair, online?: boolean}} Friend
 * @typedef {{friends: Friend[], blocked: Named[]}} Friends
 * @typedef {{endpoint: string, p256dh: string, auth: string, language: string}} Subscription
 * @typedef {"wave" | "clap" | "wow" | "think" | "oops" | "thanks"} ReactionName
 */

/**
 * @typedef {object} Identity Who a client is to be.
 * @property {string} [token]
 * @property {string} [name]
 * @property {boolean} [bot]
 * @property {string} [transfer]
 * @property {string} [card] The code on a player card.
 * @property {string} [device] What to call this device in the player's list.
 * @property {boolean} [keepToken] Stop if the server refuses the token, and make no new guest.
 */

/**
 * @typedef {object} RoomOptions
 * @property {Starter} [starter]
 * @property {Mode} [mode]
 * @property {number} [turn_seconds]
 * @property {number} [turn_days] Makes it a slow game.
 * @property {string} [opponent] The `id` of a friend, or of a bot in the lobby, to challenge.
 * @property {Level} [bot] A house bot to play.
 * @property {boolean} [listed]
 */

/**
 * @typedef {{mode?: Mode, turn_seconds?: number, bots?: boolean, house_bots?: boolean}} QueueOptions
 * @typedef {{mode: string, turn_seconds: number, people: number, bots: number}} Pool
 * @typedef {Pictured & {room: string, name: string, mode: string, turn_seconds?: number, bot?: string}} Table
 * @typedef {Named & {provisional?: boolean}} OnlineBot
 * @typedef {{pools: Pool[], tables: Table[], bots: OnlineBot[]}} Lobby
 * @typedef {{bot: string, rating: number}} Anchor
 * @typedef {{rank?: number, games_needed?: number, opponents_needed?: number, rating_needed?: number}} Placing
 * @typedef {Placing & {wins: number, losses: number, draws: number}} Career
 * @typedef {Named & {games: number}} Ranked
 * @typedef {Pictured & {name?: string, bot?: string}} Participant
 * @typedef {{reason: string, winner?: number, score?: Pair}} Outcome
 * @typedef {{mode: string, ended: number, players: Participant[], result: Outcome}} Finished
 * @typedef {Finished & {key: string, seat: number, rated?: boolean, opponent?: string, opponent_id?: string}} PastGame
 * @typedef {Finished & {version: number, rounds: {pushes: (Push & {seat: number})[]}[]}} SavedGame
 * @typedef {{sides: number[][], hand?: Pair[]}} Step
 * @typedef {{reason?: string, winner?: number, character?: number, points?: number, score?: Pair}} Verdict
 * @typedef {Verdict & {number: number, steps: Step[], cards: Pair[], caller?: number, line?: string[]}} Round
 * @typedef {{game: SavedGame, round: Round, seat?: number}} Replay
 */

/**
 * @typedef {object} PartyOptions
 * @property {"rounds" | "arena"} format
 * @property {number} [rounds]
 * @property {number} [minutes] How long the arena lasts, or each round at most.
 * @property {Mode} [mode]
 * @property {number} [turn_seconds]
 */

/**
 * @typedef {object} PartyView
 * @property {string} party Its code.
 * @property {string} phase `waiting`, `playing` or `over`.
 * @property {string} format
 * @property {string} mode
 * @property {number} minutes
 * @property {number} [turn_seconds]
 * @property {number} [round] The last to be dealt, from 0.
 * @property {number} [rounds]
 * @property {number} [ends] While its clock runs: when the round or the arena ends.
 * @property {number} [starts] Between rounds: when the next is dealt.
 * @property {string} [host] The host's `id`.
 * @property {boolean} [locked]
 * @property {boolean} [paused]
 * @property {Standing[]} standings Best first.
 * @property {PartyGame[]} games
 * @property {string} [results_key]
 * @property {number} now
 */

/**
 * @typedef {{points: number, played: number, lines: number, opponent_points: number, byes?: number}} Tally
 * @typedef {Pictured & Tally & {id?: string, name: string, place: number, state: string, bot?: string, deleted?: boolean}} Standing
 * @typedef {{reason: string, ended: number, winner?: number, caller?: number, character?: number, cards?: [Pair, Pair]}} PartyGameResult
 * @typedef {{number: number, players: Pair, round?: number, result?: PartyGameResult, replay_key?: string}} PartyGame
 * @typedef {{format: string, mode: string, ended: number, standings: Standing[], games: PartyGame[]}} PartyResults
 * @typedef {{party: string, phase: string, format: string, created: number, players: number, hosting?: boolean, playing?: boolean, results_key?: string}} PartySummary
 */

/**
 * @typedef {{type: string} & Record<string, unknown>} Request
 * @typedef {{type: "welcome", player: Player, token: string, rooms: string[], now: number, push_key?: string}} Welcome
 * @typedef {{type: "room", room: string, seq: number, view: View, now: number}} Snapshot
 * @typedef {{type: "diff" | "reveal", room: string, seq: number, event?: string, patch: object}} Change
 * @typedef {{type: "error", code: string, message: string, retry_ms?: number, room?: string, cause?: string}} Refusal
 * @typedef {({type: "lobby"} & Lobby) | {type: "games", games: LiveGame[], now: number}} Listing
 * @typedef {{type: "ok" | "unqueued"} | {type: "pong", now: number} | {type: "profile", player: Player}} Plain
 * @typedef {{type: "reaction", room: string, seat: number, reaction: string}} Reaction
 * @typedef {({type: "party"} & PartyView) | {type: "notice", text: string, until?: number, closed?: boolean}} News
 * @typedef {(Welcome | Snapshot | Change | Refusal | Plain | Listing | Reaction | News) & {re?: number | string}} Frame
 */

export {};
