// The grid of proposed cards. One tap opens a value, and a second sets it.

const PLACES = ["left", "phantom", "right"];
// The five values in the order in which they are asked for: what each is, and its place on the card.
const ASKED = [["horse", 0], ["steps", 0], ["steps", 1], ["horse", 2], ["steps", 2]];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 0.005; // of the card, for one press of an arrow key

function draw(main) {
  const { data } = main.component;
  const { texts, names } = data;
  tapQueue(main); // drops the taps that have been heard
  const open = (picking) => {
    main.picking = picking;
    draw(main);
  };
  const tap = (action, picking = null) => {
    tapQueue(main).add(action);
    open(picking);
  };

  // With `asked`, it goes through the five values, one tap each.
  const picker = (card, { place, asked }) => {
    const guided = asked !== undefined;
    const following = ASKED[asked + 1] && { key: card.key, place: ASKED[asked + 1][1], asked: asked + 1 };
    const choice = (label, what, value, chosen, more) =>
      button(label, () => tap({ do: what, card: card.key, place, value }, following), { "aria-pressed": String(chosen && !guided), ...more });
    const colours = data.horses.map((horse) =>
      choice(names[horse], "horse", horse, card.horses[place / 2] === horse, { class: `paint ${horse}` }),
    );
    const numbers = Array.from({ length: data.maxSteps + 1 }, (_, steps) =>
      choice(String(steps), "steps", steps, card.steps[place] === steps),
    );
    const wanted = (what) => !guided || ASKED[asked][0] === what;
    return make(
      "div",
      { class: "picker", role: "group", "aria-label": texts.correct[place] },
      guided && make("strong", {}, texts.asks[asked]),
      place !== 1 && wanted("horse") && make("div", { class: "colours" }, colours),
      wanted("steps") && make("div", { class: "numbers" }, numbers),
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
    const act = (label, what, more) =>
      // The second click of a double click would hit whatever has taken the button's place.
      button(label, (event) => (event.detail < 2 || what === "turn") && tap({ do: what, card: card.key }), more);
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
      : [act(texts.turn, "turn"), act(texts.crop, "open-crop"), act(texts.remove, "remove")];
    const answers = card.doubt && [
      act(card.twin ? texts.keepBoth : texts.confirm, "confirm", { class: "confirm" }),
      button(texts.tapIn, () => open({ key: card.key, place: 0, asked: 0 })),
    ];
    const state = card.checked ? `✓ ${texts.checked}` : card.followed && texts.followed;
    // What comes and goes is last, so that no button moves when a card is turned or read again.
    return make(
      "li",
      { class: card.doubt ? "doubtful" : card.leftOut ? "left-out" : "" },
      make("img", { src: card.picture, alt: texts.picture }),
      make("div", { class: "values" }, values, picking !== null && picker(card, main.picking)),
      make("div", { class: "tools" }, tools),
      make("small", {}, !card.leftOut && state),
      make("p", {}, card.twin && make("img", { class: "twin", src: card.twin, alt: texts.twin }), card.doubt),
      make("div", { class: "answers" }, answers || []),
    );
  };

  const cropped = data.cards.find((card) => card.crop);
  const opened = cropped && cropped.crop.picture !== main.crop?.picture;
  if (opened || !cropped) main.crop = cropped && { ...cropped.crop, key: cropped.key, corners: data.dragged.length ? data.dragged : [[0, 0], [1, 0], [1, 1], [0, 1]] };
  update(main, [
    make(
      "header",
      {},
      make(
        "div",
        { role: "status" },
        make("h3", {}, data.title),
        make("p", {}, data.followed || texts.help),
        [...data.notes, main.needsPhoto && !data.photo && texts.needsPhoto, !cropped && data.problem].filter(Boolean).map((note) => make("p", { class: "note" }, note)),
      ),
      button(texts.byHand, () => (data.photo ? tap({ do: "open-photo", photo: data.photo }) : ((main.needsPhoto = true), draw(main)))),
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
  // A drag is kept at once, and counts unless it is cancelled.
  const keep = () => tapQueue(main).add({ do: "drag", card: main.crop.key, corners: main.crop.corners });
  main.addEventListener("pointerup", ({ target }) => target.dataset.corner && keep());
  main.addEventListener("keyup", ({ target, key }) => target.dataset.corner && ARROWS[key] && keep());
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
