// The grid of proposed cards. One tap opens a value, and a second sets it.

const PLACES = ["left", "phantom", "right"];

function draw(main) {
  const { data } = main.component;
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
      choice(capital(horse), "horse", horse, card.horses[place / 2] === horse, { class: `paint ${horse}` }),
    );
    const numbers = Array.from({ length: data.maxSteps + 1 }, (_, steps) =>
      choice(String(steps), "steps", steps, card.steps[place] === steps),
    );
    return make(
      "div",
      { class: "picker", role: "group", "aria-label": `Correct the ${PLACES[place]}` },
      place !== 1 && make("div", { class: "colours" }, colours),
      make("div", { class: "numbers" }, numbers),
    );
  };

  const tile = (card) => {
    const doubtful = card.doubts.length > 0 && !card.checked && !card.left_out;
    const picking = main.picking?.key === card.key ? main.picking.place : null;
    const act = (label, what, more) => button(label, () => tap({ do: what, card: card.key }), more);
    const values = PLACES.map((side, place) => {
      const horse = place === 1 ? "phantom" : card.horses[place / 2];
      return button(
        [make("b", {}, String(card.steps[place])), capital(horse)],
        () => open(picking === place ? null : { key: card.key, place }),
        { class: `paint ${horse}`, "data-place": side, "aria-expanded": String(picking === place), disabled: !!card.left_out },
      );
    });
    const tools = card.left_out
      ? [make("span", {}, card.left_out), act("Put it back", "restore")]
      : [
          doubtful ? act("It's correct", "confirm", { class: "confirm" }) : make("span", {}, card.checked && "✓ Checked"),
          act("Turn", "turn"),
          act("Remove", "remove"),
        ];
    return make(
      "li",
      { class: doubtful ? "doubtful" : card.left_out ? "left-out" : "" },
      make("img", { src: card.picture, alt: "The card as photographed" }),
      make("div", { class: "values" }, values, picking !== null && picker(card, picking)),
      make("p", {}, doubtful && card.doubts.join(" ")),
      make("div", { class: "tools" }, tools),
    );
  };

  const deck = data.cards.filter((card) => !card.left_out);
  const doubtful = deck.filter((card) => card.doubts.length && !card.checked).length;
  const count = `${deck.length} ${deck.length === 1 ? "card" : "cards"}`;
  update(main, [
    make(
      "header",
      {},
      make(
        "div",
        { role: "status" },
        make("h3", {}, doubtful ? `${count}, ${doubtful} to check` : count),
        make("p", {}, "Compare each card with the values under it. Tap a value to correct it."),
        [...data.notes, data.problem].filter(Boolean).map((note) => make("p", { class: "note" }, note)),
      ),
      button("Next: the track", () => tap({ do: "step", step: 1 }), { class: "main" }),
    ),
    make("ul", {}, data.cards.map(tile)),
  ]);
  main.querySelector(".picker")?.scrollIntoView({ block: "nearest" });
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
  }
  main.component = component;
  draw(main);
}
