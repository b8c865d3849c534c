/** The SHA-256 of a text's UTF-8 bytes, in hex. @param {string} text */
export declare function sha256(text: string): string;
