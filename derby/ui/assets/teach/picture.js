// What the pages that mark a picture share. Points are pixels of the picture, whose size is `data.size`.

function pointed(main, event) {
  const box = main.querySelector("figure").getBoundingClientRect();
  const shares = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  return shares.map((share, axis) => Math.min(1, Math.max(0, share)) * main.component.data.size[axis]);
}

function at(main, [x, y]) {
  const [width, height] = main.component.data.size;
  return `left:${(100 * x) / width}%;top:${(100 * y) / height}%`;
}

const polygon = (points, more) => make("polygon", { points: points.join(" "), ...more });
