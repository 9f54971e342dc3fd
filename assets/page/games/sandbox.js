// The sandbox: what a touch of the table does, and the buttons for it.

export { follow, handling, moves, side } from "./bricks.js";
