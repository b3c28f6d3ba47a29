// Draws what the referee sees over the picture. Points are in the frame's pixels; sizes are in hundredths of the
// picture's height on screen, so marks look alike for every camera. A clip adds `steps`, `ringed` horses and a `zoom`.

const ALARM = "#ff3b30";

function drawOverlay(pen, seen) {
  const { width, height } = pen.canvas;
  const scale = width / seen.frame[0];
  const unit = (Math.min(height, width * 0.6) / 100) * (seen.zoom ?? 1);
  const at = ([x, y]) => [x * scale, y * scale];

  const outline = (points, colour, thickness, fill) => {
    pen.beginPath();
    points.forEach((point) => pen.lineTo(...at(point)));
    pen.closePath();
    if (fill) {
      pen.fillStyle = fill;
      pen.fill();
    }
    pen.strokeStyle = colour;
    pen.lineWidth = thickness * unit;
    pen.stroke();
  };
  const ring = ([x, y], radius, colour, thickness) => {
    pen.beginPath();
    pen.arc(x, y, radius * unit, 0, 2 * Math.PI);
    pen.strokeStyle = colour;
    pen.lineWidth = thickness * unit;
    pen.stroke();
  };

  // Each tag takes the nearest spot that no earlier tag or horse has, and a thread joins it to its point.
  const taken = seen.horses.map(({ foot }) => [at(foot)[0] - 2.5 * unit, at(foot)[1] - 4 * unit, 5 * unit, 6 * unit]);
  const tags = [];
  const tag = (text, [x, y], paint, ink, size, gap) => {
    const font = `700 ${size * unit}px "Source Sans", sans-serif`;
    pen.font = font;
    const h = size * 1.4 * unit;
    const w = Math.max(h, pen.measureText(text).width + size * 0.8 * unit);
    const spots = [1, 2, 3].flatMap((far) =>
      [[0, 1], [-1, 0], [1, 0], [0, -1], [-1, 1], [1, 1], [-1, -1], [1, -1]].map(([dx, dy]) => [
        Math.min(Math.max(x + dx * (gap * unit + w * (far - 0.5)) - w / 2, 0), width - w),
        Math.min(Math.max(y + dy * (gap * unit + h * (far - 0.5)) - h / 2, 0), height - h),
      ]),
    );
    const free = ([a, b]) => taken.every(([c, d, cw, dh]) => a + w <= c || c + cw <= a || b + h <= d || d + dh <= b);
    const [left, top] = spots.find(free) ?? spots[0];
    taken.push([left, top, w, h]);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(left + w / 2, top + h / 2);
    pen.strokeStyle = "#fff";
    pen.lineWidth = 0.3 * unit;
    pen.stroke();
    tags.push({ text, font, paint, ink, box: [left, top, w, h] });
  };

  pen.lineJoin = "round";
  seen.spaces.forEach((space) => outline(space, "#ffffff55", 0.2));
  if (seen.board) outline(seen.board, "#ffffffcc", 0.4);
  if (seen.card) outline(seen.card.corners, seen.card.known ? "#fff" : "#ffc233", 0.7);
  for (const target of seen.targets) {
    outline(target.outline, "#000a", 1.5, `${target.paint}66`);
    outline(target.outline, "#fff", 0.8);
  }
  for (const horse of seen.horses.filter((horse) => horse.ringed && !horse.foul)) {
    ring(at(horse.foot), 4, "#fff", 1);
    ring(at(horse.foot), 4, horse.paint, 0.55);
  }
  for (const horse of seen.horses.filter((horse) => horse.foul)) {
    ring(at(horse.foot), 5.5, "#fff", 1.7);
    ring(at(horse.foot), 5.5, ALARM, 1);
    const [x, y] = at(horse.foot);
    taken.push([x - 6 * unit, y - 6 * unit, 12 * unit, 12 * unit]);
  }
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const { point, text, paint, ink, extra, onRing } of seen.steps ?? []) {
    const aside = onRing ? (onRing === "foul" ? 4.6 : 3.6) * unit : 0; // or the last number would hide the horse
    const [x, y] = [at(point)[0] + aside, at(point)[1] - aside];
    const radius = 2.1 * unit;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = extra ? "#fff" : paint;
    pen.fill();
    ring([x, y], radius / unit, extra ? ALARM : "#fff", extra ? 0.6 : 0.3);
    pen.font = `700 ${3 * unit}px "Source Sans", sans-serif`;
    pen.fillStyle = extra ? "#b3231c" : ink;
    pen.fillText(text, x, y + 0.15 * unit);
    taken.push([x - radius, y - radius, 2 * radius, 2 * radius]);
  }
  pen.globalAlpha = seen.hand && !seen.targets.length ? 0.45 : 1; // under a hand, these are only where horses were
  for (const target of seen.targets) tag(target.text, at(target.point), "#fff", "#15201a", 5, 7);
  for (const horse of seen.horses.filter((horse) => !horse.hidden)) {
    tag(horse.text, at(horse.foot), horse.paint, horse.ink, horse.foul ? 4.6 : 3.2, horse.foul ? 6.5 : horse.ringed ? 4.6 : 2.8);
  }

  for (const { text, font, paint, ink, box } of tags) {
    const [left, top, w, h] = box;
    pen.beginPath();
    pen.roundRect(...box, h / 2);
    pen.fillStyle = paint;
    pen.fill();
    pen.strokeStyle = "#fff";
    pen.lineWidth = 0.35 * unit;
    pen.stroke();
    pen.font = font;
    pen.fillStyle = ink;
    pen.fillText(text, left + w / 2, top + h * 0.54);
  }
  pen.globalAlpha = 1;
}
