// To be filled in.

export function follow() {}

/** @returns {Child[]} */
export function controls() {
  return [];
}
