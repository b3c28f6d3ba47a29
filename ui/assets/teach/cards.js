// The grid of proposed cards. One tap opens a value, and a second sets it.

const PLACES = ["left", "phantom", "right"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 0.005; // of the card, for one press of an arrow key

function draw(main) {
  const { data } = main.component;
  const { texts, names } = data;
  const queue = tapQueue(main);
  const open = (picking) => {
    main.picking = picking;
    draw(main);
  };
  const tap = (action) => {
    queue.add(action);
    open(null);
  };

  const picker = (card, place) => {
    const choice = (label, what, value, chosen, more) =>
      button(label, () => tap({ do: what, card: card.key, place, value }), { "aria-pressed": String(chosen), ...more });
    const colours = data.horses.map((horse) =>
      choice(names[horse], "horse", horse, card.horses[place / 2] === horse, { class: `paint ${horse}` }),
    );
    const numbers = Array.from({ length: data.maxSteps + 1 }, (_, steps) =>
      choice(String(steps), "steps", steps, card.steps[place] === steps),
    );
    return make(
      "div",
      { class: "picker", role: "group", "aria-label": texts.correct[place] },
      place !== 1 && make("div", { class: "colours" }, colours),
      make("div", { class: "numbers" }, numbers),
    );
  };

  const cropper = (card) => {
    const { picture, margin, aspect } = card.crop;
    const percent = (corner) => corner.map((share, axis) => (100 * (share + margin[axis])) / (1 + 2 * margin[axis]));
    const { corners } = main.crop;
    const dots = corners.map(percent).map(([x, y], index) =>
      make("button", { class: "corner", "data-corner": index, "aria-label": texts.corner, style: `left:${x}%;top:${y}%` }),
    );
    return make(
      "li",
      { class: "cropping" },
      make(
        "figure",
        { style: `--aspect:${aspect}` },
        make("img", { src: picture, alt: texts.picture, draggable: "false" }),
        make("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, make("polygon", { points: corners.map(percent).join(" ") })),
        dots,
      ),
      make("p", {}, data.problem || texts.cropHelp),
      make(
        "div",
        {},
        button(texts.useCrop, () => tap({ do: "crop", card: card.key, corners }), { class: "main" }),
        button(texts.cancel, () => tap({ do: "close-crop", card: card.key })),
      ),
    );
  };

  const tile = (card) => {
    if (card.crop) return cropper(card);
    const picking = main.picking?.key === card.key ? main.picking.place : null;
    const act = (label, what, more) => button(label, () => tap({ do: what, card: card.key }), more);
    const values = PLACES.map((side, place) => {
      const horse = place === 1 ? "phantom" : card.horses[place / 2];
      return button(
        [make("b", {}, String(card.steps[place])), names[horse]],
        () => open(picking === place ? null : { key: card.key, place }),
        { class: `paint ${horse}`, "data-place": side, "aria-expanded": String(picking === place), disabled: !!card.leftOut },
      );
    });
    const tools = card.leftOut
      ? [make("span", {}, card.leftOut), act(texts.restore, "restore")]
      : [
          card.doubt
            ? act(card.twin ? texts.keepBoth : texts.confirm, "confirm", { class: "confirm" })
            : make("span", {}, card.checked && `✓ ${texts.checked}`),
          make("div", {}, act(texts.turn, "turn"), act(texts.crop, "open-crop"), act(texts.remove, "remove")),
        ];
    return make(
      "li",
      { class: card.doubt ? "doubtful" : card.leftOut ? "left-out" : "" },
      make("img", { src: card.picture, alt: texts.picture }),
      make("div", { class: "values" }, values, picking !== null && picker(card, picking)),
      make("p", {}, card.twin && make("img", { class: "twin", src: card.twin, alt: texts.twin }), card.doubt),
      make("div", { class: "tools" }, tools),
    );
  };

  const cropped = data.cards.find((card) => card.crop);
  const opened = cropped && cropped.crop.picture !== main.crop?.picture;
  if (opened || !cropped) main.crop = cropped && { ...cropped.crop, corners: [[0, 0], [1, 0], [1, 1], [0, 1]] };
  update(main, [
    make(
      "header",
      {},
      make(
        "div",
        { role: "status" },
        make("h3", {}, data.title),
        make("p", {}, texts.help),
        [...data.notes, !cropped && data.problem].filter(Boolean).map((note) => make("p", { class: "note" }, note)),
      ),
      button(texts.next, () => tap({ do: "step", step: 1 }), { class: "main" }),
    ),
    make("ul", {}, data.cards.map(tile)),
  ]);
  main.querySelector(".picker")?.scrollIntoView({ block: "nearest" });
  if (opened) main.querySelector(".cropping").scrollIntoView({ block: "center" });
}

// A corner is in shares of the card as it is cut now, and stays inside the picture around it.
function moveCorner(main, index, moved) {
  const { corners, margin } = main.crop;
  corners[index] = corners[index].map((share, axis) => Math.min(Math.max(moved(share, axis), -margin[axis]), 1 + margin[axis]));
  draw(main);
}

function listenForCorners(main) {
  main.addEventListener("pointerdown", ({ target, pointerId }) => target.dataset.corner && target.setPointerCapture(pointerId));
  main.addEventListener("pointermove", ({ target, pointerId, clientX, clientY }) => {
    if (!target.dataset.corner || !target.hasPointerCapture(pointerId)) return;
    const box = target.parentElement.getBoundingClientRect();
    const at = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    const { margin } = main.crop;
    moveCorner(main, target.dataset.corner, (_, axis) => at[axis] * (1 + 2 * margin[axis]) - margin[axis]);
  });
  main.addEventListener("keydown", (event) => {
    if (!event.target.dataset.corner || !ARROWS[event.key]) return;
    event.preventDefault();
    moveCorner(main, event.target.dataset.corner, (share, axis) => share + NUDGE * ARROWS[event.key][axis]);
  });
}

export default function (component) {
  const main = component.parentElement.querySelector("main");
  if (!main.component) {
    const close = () => {
      main.picking = null;
      draw(main);
    };
    main.addEventListener("keydown", (event) => event.key === "Escape" && close());
    main.addEventListener("click", (event) => event.target.closest("button") || close(), { capture: true });
    listenForCorners(main);
  }
  main.component = component;
  draw(main);
}
