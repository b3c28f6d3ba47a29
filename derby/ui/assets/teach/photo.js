// A photo of the deck, on which cards are added by tapping their corners.

const SAME_TAP_PX = 6; // on the screen: the second click of a double click is no new corner

function cornersWanted(main) {
  return main.component.data.cards.length && !main.allFour ? 2 : 4;
}

function tap(main, action) {
  tapQueue(main).add({ photo: main.component.data.photo, ...action });
  Object.assign(main, { corners: [], removing: false });
  draw(main);
}

function change(main, state) {
  Object.assign(main, state);
  draw(main);
}

function draw(main) {
  const { data } = main.component;
  const { texts, cards } = data;
  const { waiting } = tapQueue(main);
  const [width, height] = data.size;
  const dots = [...waiting.flatMap((one) => one.corners ?? []), ...main.corners];
  const figure = make(
    "figure",
    { class: "aiming", style: `--aspect:${width / height}` },
    make("img", { src: data.picture, alt: texts.title, draggable: "false" }),
    make(
      "svg",
      { viewBox: `0 0 ${width} ${height}` },
      ["edge", "line"].flatMap((kind) => cards.map((card) => polygon(card.corners, { class: kind }))),
    ),
    dots.map((xy) => make("i", { class: "handle small", style: at(main, xy) })),
  );
  const last = cards.findLast((card) => card.byHand && !waiting.some((one) => one.card === card.key));
  const undo = () => (main.corners.length ? change(main, { corners: main.corners.slice(0, -1) }) : tap(main, { do: "take-back", card: last.key }));
  // The photo's cards go with it, so that takes a second press, which a double click is not.
  const discard = (label, what) =>
    button(main.removing === what ? texts.removeCards : label, (event) => {
      if (event.detail > 1) return;
      if (cards.length && main.removing !== what) change(main, { removing: what });
      else tap(main, { do: what });
    });
  const photos = data.photos.map(({ name, label, picture, cards: count }) =>
    button([make("img", { src: picture, alt: "" }), make("b", {}, String(count))], () => tap(main, { do: "open-photo", photo: name }), {
      "aria-label": label,
      "aria-pressed": String(name === data.photo),
    }),
  );
  const panel = make(
    "aside",
    {},
    make("div", { role: "status" }, make("h3", {}, texts.title), make("p", {}, cornersWanted(main) === 2 ? texts.two : texts.four)),
    make("div", { class: "photos" }, photos, make("b", {}, texts.count)),
    make(
      "div",
      { class: "buttons" },
      button(texts.done, () => tap(main, { do: "open-photo", photo: "" }), { class: "main", disabled: !data.done }),
      button(texts.allFour, () => change(main, { allFour: !main.allFour, corners: [] }), { "aria-pressed": String(!!main.allFour), disabled: !cards.length }),
      discard(texts.board, "board"),
      discard(texts.remove, "remove-photo"),
      button(texts.undo, undo, { class: "undo", disabled: !main.corners.length && !last }),
    ),
    make("p", { class: "note", role: "alert" }, data.problem),
  );
  update(main, [make("section", {}, figure, panel)]);
}

function tapCorner(main, event) {
  const [x, y] = main.tapped ?? [];
  if (!event.target.closest("figure") || (event.detail > 1 && Math.hypot(event.clientX - x, event.clientY - y) < SAME_TAP_PX)) return;
  main.tapped = [event.clientX, event.clientY];
  const corners = [...main.corners, pointed(main, event)];
  if (corners.length < cornersWanted(main)) change(main, { corners, removing: false });
  else tap(main, { do: "add", corners });
}

export default function (component) {
  const main = component.parentElement.querySelector("main");
  if (main.component?.data.photo !== component.data.photo) Object.assign(main, { corners: [], removing: false });
  main.onclick = (event) => tapCorner(main, event);
  main.component = component;
  draw(main);
}
