// Stands in for ../../state.js in an exported file, to which no host sends anything.

export const sentMeshes = new Map();
