// While the board is not found, the player can tap its four corners on the live picture.

const CORNERS = 4;

// Where a pointer is, as shares of the picture, which is fitted into the canvas's box with bars at two sides.
function inPicture(canvas, { clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
  return [
    0.5 + (clientX - box.left - box.width / 2) / (scale * canvas.width),
    0.5 + (clientY - box.top - box.height / 2) / (scale * canvas.height),
  ];
}

// Returns the function that is called with each picture's news, after the picture is drawn.
function cornerTapper(figure) {
  const canvas = figure.querySelector("canvas");
  const button = figure.querySelector("button");
  let taps; // as shares of the picture's width and height; undefined unless tapping
  let frame; // its size in the camera's own pixels
  let problem = "";

  button.onclick = () => {
    taps = taps ? undefined : [];
    problem = "";
  };
  canvas.addEventListener("click", async (event) => {
    if (!taps) return;
    const [x, y] = inPicture(canvas, event);
    const again = taps.some(([a, b]) => Math.hypot(a - x, b - y) < 0.03);
    if (again || Math.min(x, y) < 0 || Math.max(x, y) > 1 || taps.push([x, y]) !== CORNERS) return;
    const body = JSON.stringify(taps.map(([a, b]) => [a * frame[0], b * frame[1]]));
    const reply = await fetch("/live/corners", { method: "POST", body }).catch(() => {});
    problem = reply?.ok === false ? await reply.text() : "";
    taps = problem ? [] : undefined;
  });

  return (news, pen, texts) => {
    frame = news.boardless ?? frame; // given while the board is not found
    const showing = news.state === "live" || news.state === "frozen";
    if (!showing) taps = undefined;
    button.hidden = !taps && !(news.boardless && showing);
    const label = taps ? texts.cancel : texts.tapCorners;
    if (button.textContent !== label) button.textContent = label;
    figure.toggleAttribute("data-tapping", !!taps);
    for (const [x, y] of taps ?? []) {
      pen.beginPath();
      pen.arc(x * canvas.width, y * canvas.height, canvas.width / 110, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: "#ffc233", strokeStyle: "#000", lineWidth: canvas.width / 500 });
      pen.fill();
      pen.stroke();
    }
    return taps ? `${problem} ${texts.cornersToGo[CORNERS - taps.length] ?? ""}`.trim() : "";
  };
}
