// During a race, a tap on a piece asks which horse it is.

const REACH = 0.09; // of the picture's height, from a piece's foot: a finger is blunt, and a pawn is tall
const PROBLEM_MS = 4000;

// Returns the function that is called with each picture's news, after the picture is drawn.
function pieceNamer(figure) {
  const canvas = figure.querySelector("canvas");
  const menu = figure.querySelector("menu");
  let pieces = [];
  let frame; // its size in the camera's own pixels
  let texts;
  let tapped;
  let problem;

  const pieceAt = (event) => {
    const [x, y] = inPicture(canvas, event);
    const away = ({ foot }) => Math.hypot(foot[0] - x * frame[0], foot[1] - y * frame[1]) / frame[1];
    return pieces.filter((piece) => away(piece) < REACH).sort((a, b) => away(a) - away(b))[0];
  };
  const complain = (text) => (problem = { text, until: performance.now() + PROBLEM_MS });
  const close = () => {
    tapped = undefined;
    menu.hidden = true;
    menu.replaceChildren();
  };
  const add = (tag, textContent, onclick) => {
    return menu.appendChild(Object.assign(document.createElement(tag), { textContent, onclick }));
  };
  const name = async (horse) => {
    const body = JSON.stringify({ piece: tapped.serial, horse });
    close();
    const reply = await fetch("/live/horse", { method: "POST", body }).catch(() => {});
    if (reply?.ok === false) complain(await reply.text());
  };

  menu.onkeydown = ({ key }) => key === "Escape" && close();
  canvas.addEventListener("pointermove", (event) => figure.toggleAttribute("data-on-piece", !!pieceAt(event)));
  canvas.addEventListener("click", (event) => {
    const wasOpen = tapped;
    close();
    problem = undefined;
    if (!pieces.length || figure.hasAttribute("data-tapping")) return;
    tapped = pieceAt(event);
    if (!tapped) return wasOpen || complain(texts.noPiece);
    add("p", texts.whichHorse, null);
    const cancel = add("button", texts.cancel, close);
    for (const horse of texts.horses) {
      Object.assign(add("button", horse.text, () => name(horse.name)).style, { background: horse.paint, color: horse.ink });
    }
    menu.dataset.side = tapped.foot[1] > frame[1] / 2 ? "top" : "bottom"; // clear of the piece
    menu.hidden = false;
    cancel.focus({ preventScroll: true });
  });

  return (news, pen, latestTexts) => {
    [pieces, frame, texts] = [news.seen ? news.pieces : [], news.seen?.frame ?? frame, latestTexts];
    if (tapped && !news.racing) close();
    if (tapped) {
      pen.beginPath();
      pen.arc(...tapped.foot.map((at) => (at * canvas.width) / frame[0]), canvas.height / 24, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: "#ffc233", lineWidth: canvas.height / 120 });
      pen.stroke();
    }
    return performance.now() < problem?.until ? problem.text : "";
  };
}
