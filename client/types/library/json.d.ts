/** JSON Merge Patch (RFC 7396), into a copy. @param {any} target @param {any} patch @returns {any} */
export declare function merge(target: any, patch: any): any;
/** The JSON object in a text, if it holds one. @param {string} text */
export declare function parse(text: string): any;
