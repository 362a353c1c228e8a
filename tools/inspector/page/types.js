// The shapes of what the server sends. docs/inspector.md describes the records.

/** @typedef {null | boolean | number | string | Record<string, unknown>} Value */
/** @typedef {Record<string, Value>} Values */

/**
 * @typedef {object} Candidate
 * @property {string} transition
 * @property {string} verdict
 * @property {string} [by]
 * @property {number} [due]
 * @property {Values} [readings]
 */

/**
 * @typedef {object} Timer
 * @property {string} kind
 * @property {string} [transition]
 * @property {string} [event]
 * @property {number} due
 * @property {number} total
 */

/**
 * @typedef {object} Select
 * @property {"select"} type
 * @property {number} time
 * @property {string} [event]
 * @property {Values} [data]
 * @property {Candidate[]} candidates
 */

/**
 * @typedef {object} Change
 * @property {"change" | "state"} type
 * @property {number} time
 * @property {boolean} [game]
 * @property {string} [goto] The state that the game asked for.
 * @property {string[]} [active]
 * @property {string[]} [exited]
 * @property {string[]} [entered]
 * @property {string} [status]
 * @property {Values} [values]
 * @property {Timer[]} [timers]
 * @property {Record<string, string[]>} [history]
 */

/** @typedef {{type: "log", time: number, kind: string, label: string, value: Value}} Log */
/** @typedef {Select | Change | Log | {type: "chart"}} Line */

/**
 * @typedef {object} State
 * @property {number} index
 * @property {string} name
 * @property {"leaf" | "compound" | "parallel" | "history"} kind
 * @property {number} parent
 * @property {number} end One past its last descendant.
 * @property {string[]} waysOut The keys of the transitions to explain while it is active.
 */

/**
 * @typedef {object} Transition
 * @property {number} index
 * @property {string} key
 * @property {number} source
 * @property {number[]} targets
 * @property {string} event
 * @property {string} cond
 * @property {string} after
 * @property {boolean} repeats Whether `after` is the period of a game:every.
 * @property {string} cooldown
 * @property {string} weight
 * @property {string} place
 */

/**
 * @typedef {object} Typed
 * @property {string} name
 * @property {string} type
 * @property {string[]} [values] Those of an enum.
 * @property {boolean} [readOnly] Whether it is constant or private.
 */

/**
 * @typedef {object} Description
 * @property {State[]} states
 * @property {Transition[]} transitions Without the initial ones.
 * @property {{name: string, parameters: Typed[], private: boolean, listeners: string[]}[]} events
 * @property {Typed[]} variables
 * @property {Typed[]} functions Those that return something.
 */

/**
 * @typedef {object} Finding
 * @property {string} severity
 * @property {string} code
 * @property {string} message
 * @property {string} place
 * @property {string[]} scenario
 * @property {number} [state]
 * @property {number} [transition]
 */

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {boolean} simulated
 * @property {number} generation Changes when the recording starts afresh.
 * @property {number} bytes
 * @property {string} problem
 * @property {Values} results What the functions of a simulation return.
 */

/** @typedef {{kind: "state" | "event" | "transition", name: string}} Subject */

export {};
