// What the page needs before it can show anything: the shaders and the textures.

/** @param {string} name */
async function picture(name) {
  const image = new Image();
  image.src = name;
  await image.decode();
  return image;
}

/** @type {[Kit, HTMLImageElement, HTMLImageElement]} */
export const [kit, wood, markings] = await Promise.all([
  fetch("kit.json").then((answer) => answer.json()),
  picture("wood.jpg"),
  picture("markings.png"),
]);
