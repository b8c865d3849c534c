/**
 * The server's clock. It runs on the device's monotonic one, which no correction moves, but which
 * may stand still while the device sleeps. Sleep and a correction look alike from here: the wall
 * clock jumps against the monotonic one. So after a jump, only the server can say what time it is.
 */
export declare class ServerClock {
    #private;
    /** @param {() => void} askServer Makes the server send its time. */
    constructor(askServer: () => void);
    now(): number;
    /** @param {number} now From a frame, which may have lain unread while the device slept. */
    set(now: number): void;
}
