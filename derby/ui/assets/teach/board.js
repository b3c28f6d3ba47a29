// The board's picture with its dots and outlines. Clicks show at once, before the server has heard of them.

const DRAG_PX = 5; // a press that moves less than this is a click
const HOP_MS = 330; // from one space to the next: slow enough to count along
const REST_HOPS = 3; // how long the horse waits at each end of its run
const [BEEP_HZ, BEEP_S] = [880, 0.12];
const NEW_PICTURE = ["go", "turn", "propose", "accept", "flip", "hop"]; // until these are answered, a click would land on the wrong picture

// The dots and outlines as they will be once the waiting taps are taken in.
function foreseen(main, waiting) {
  const { data } = main.component;
  const [dots, outlines, coming] = [structuredClone(data.dots), [...data.outlines], [...data.coming]];
  for (const tap of [...waiting, main.drag?.tap].filter(Boolean)) {
    if (tap.do === "click" && coming.length) dots.push({ id: dots.length, ...coming.shift(), xy: tap.xy });
    if (tap.do === "move") Object.assign(dots.find((dot) => dot.id === tap.dot) ?? {}, { xy: tap.xy });
    if (tap.do === "outline") outlines[tap.index] = tap.points;
  }
  return { dots, outlines: data.stage === "corners" ? [dots.map((dot) => dot.xy)] : outlines, coming };
}

function tap(main, action) {
  const { side, stage } = main.component.data;
  const queue = tapQueue(main);
  // The stage that it was meant for, in case another tab has moved on. Behind waiting taps that is not known.
  queue.add({ side, ...(queue.waiting.length ? {} : { seen: stage }), ...action });
  draw(main);
}

function choose(main, editing) {
  main.editing = editing;
  draw(main);
}

// The panel's title, help and buttons: the server's, unless an outline is being fixed.
function instructions(main, dots) {
  const { data } = main.component;
  const { texts } = data;
  const { editing } = main;
  const finish = (action) => () => {
    main.editing = null;
    tap(main, action);
  };
  const back = (label, more) => button(label, () => choose(main, null), more);
  if (editing?.adding) return [texts.addTitle, texts.addHelp, [back(texts.cancel)]];
  if (editing?.points) {
    const { index, points } = editing;
    const done = button(texts.use, finish({ do: "outline", index, points }), { class: "main", disabled: points.length < 3 });
    return [texts.drawTitle, texts.drawHelp, [done, back(texts.cancel)]];
  }
  if (editing) {
    const { index } = editing;
    const buttons = [
      back(texts.done, { class: "main" }),
      button(texts.redraw, () => choose(main, { index, points: [] })),
      data.stage === "outlines" && button(texts.remove, finish({ do: "remove", index })),
      data.loop && index > 0 && button(texts.start, finish({ do: "start", index })),
    ];
    return [texts.fixTitle.replace("{name}", dots[index].label), texts.fixHelp, buttons];
  }
  // The second click of a double click would answer the next question too.
  const buttons = data.buttons.map((one, index) =>
    button(one.label, (event) => (event.detail < 2 || one.half) && tap(main, one.tap), { class: one.half ? "half" : !index && !one.quiet && "main" }),
  );
  if (data.stage === "outlines") buttons.splice(1, 0, button(texts.add, () => choose(main, { adding: true })));
  return [data.title, data.help, buttons];
}

function draw(main) {
  const { data } = main.component;
  const { waiting } = tapQueue(main);
  const { dots, outlines, coming } = foreseen(main, waiting);
  if (main.editing?.index !== undefined && !outlines[main.editing.index]) main.editing = null;
  const { editing } = main;
  const [width, height] = data.size;

  const points = editing?.points ?? outlines[editing?.index] ?? [];
  const handles = points.flatMap((xy, index) => {
    const next = points[(index + 1) % points.length];
    const middle = [(xy[0] + next[0]) / 2, (xy[1] + next[1]) / 2];
    const roomy = !editing.points && Math.hypot(xy[0] - next[0], xy[1] - next[1]) > width / 30;
    return [
      make("i", { class: "handle", style: at(main, xy), "data-point": !editing.points && index }),
      roomy && make("i", { class: "handle small", style: at(main, middle), "data-after": index }),
    ];
  });
  const fixed = data.stage !== "corners" && data.outlines.some((outline) => outline.length);
  const figure = make(
    "figure",
    {
      class: [data.stage, coming.length || editing?.points || editing?.adding ? "aiming" : ""].join(" "),
      "data-working": waiting.some((one) => NEW_PICTURE.includes(one.do)),
      style: `--aspect:${width / height}`,
    },
    make("img", { src: data.picture, alt: data.texts.board, draggable: "false" }),
    make(
      "svg",
      { viewBox: `0 0 ${width} ${height}` },
      outlines.map((outline, index) => polygon(outline, { class: "edge", "data-outline": fixed && !data.run.length && index })),
      outlines.map((outline) => polygon(outline, { class: "line" })),
      polygon(points, { class: "chosen" }),
    ),
    dots.map((dot, index) =>
      make("b", { class: `dot ${dot.horse ?? ""}`, style: at(main, dot.xy), "data-dot": !fixed && index }, dot.label),
    ),
    handles,
    data.run.length > 0 && make("img", { class: "runner", src: `data:image/svg+xml,${encodeURIComponent(data.horse)}`, alt: "" }),
  );

  const [title, help, buttons] = instructions(main, dots);
  const undo = () => (editing?.points?.length ? choose(main, { ...editing, points: points.slice(0, -1) }) : tap(main, { do: "undo" }));
  const undoable = data.undoable || waiting.length || editing?.points?.length;
  const stages = data.stages.map(({ name, label, open }) =>
    button(label, () => tap(main, { do: "go", stage: name }), { "aria-current": name === data.stage, disabled: !open }),
  );
  const panel = make(
    "aside",
    {},
    !data.run.length && make("nav", { "aria-label": data.texts.stages }, stages),
    make("div", { role: "status" }, make("h3", {}, title), make("p", {}, help)),
    data.doubts.length > 0 &&
      make("div", { class: "doubts" }, make("b", {}, data.texts.doubtful), data.doubts.map((doubt) => make("p", {}, doubt))),
    make("div", { class: "buttons" }, buttons, button(data.texts.undo, undo, { class: "undo", disabled: !undoable })),
    make("p", { class: "note", role: "alert" }, data.problem),
  );
  update(main, [make("section", { class: data.hopping && "hopping" }, figure, panel)]);
  main.shown = { dots, outlines, coming };
  run(main);
}

// The horse hops from the start to the finish and into first place, again and again. A redraw does not restart it.
function run(main) {
  const { run: stops, size } = main.component.data;
  const runner = main.querySelector(".runner");
  if (main.running?.effect.target === runner && main.running.id === String(stops)) return;
  main.running?.cancel();
  main.running = null;
  if (!runner) return;
  const hops = [...Array(REST_HOPS).fill(stops[0]), ...stops, ...Array(REST_HOPS).fill(stops.at(-1))];
  const easing = matchMedia("(prefers-reduced-motion: reduce)").matches ? "step-end" : "ease-in-out";
  const frames = hops.map(([x, y]) => ({ left: `${(100 * x) / size[0]}%`, top: `${(100 * y) / size[1]}%`, easing }));
  main.running = runner.animate(frames, { id: String(stops), duration: HOP_MS * hops.length, iterations: Infinity });
}

// Whoever hops a horse looks at the table, not at the screen.
function beep(main) {
  main.sound ??= new AudioContext();
  const tone = new OscillatorNode(main.sound, { frequency: BEEP_HZ });
  tone.connect(new GainNode(main.sound, { gain: 0.15 })).connect(main.sound.destination);
  tone.start();
  tone.stop(main.sound.currentTime + BEEP_S);
}

function listen(main) {
  main.onpointerdown = (event) => {
    const figure = event.target.closest("figure");
    if (!figure || figure.dataset.working || event.button) return;
    figure.setPointerCapture(event.pointerId);
    const from = [event.clientX, event.clientY];
    main.drag = { from, xy: pointed(main, event), on: { ...event.target.dataset }, points: main.shown.outlines[main.editing?.index] };
  };
  main.onpointermove = (event) => {
    const { drag } = main;
    if (!drag || (!drag.tap && Math.hypot(event.clientX - drag.from[0], event.clientY - drag.from[1]) < DRAG_PX)) return;
    const { dot, point, after } = drag.on;
    const xy = pointed(main, event);
    const reshaped = (points) => ({ do: "outline", index: main.editing.index, points });
    if (dot) drag.tap = { do: "move", dot: main.shown.dots[dot].id, xy };
    if (point) drag.tap = reshaped(drag.points.with(Number(point), xy));
    if (after) drag.tap = reshaped(drag.points.toSpliced(Number(after) + 1, 0, xy));
    if (drag.tap) draw(main);
  };
  main.onpointerup = () => {
    const { drag, editing } = main;
    main.drag = null;
    if (!drag) return;
    if (drag.tap) tap(main, drag.tap);
    else if (editing?.points) choose(main, { ...editing, points: [...editing.points, drag.xy] });
    else if (editing?.adding) {
      main.editing = null;
      tap(main, { do: "insert", xy: drag.xy });
    } else if (main.shown.coming.length) tap(main, { do: "click", xy: drag.xy });
    else if (!drag.on.point && !drag.on.after) choose(main, drag.on.outline ? { index: Number(drag.on.outline) } : null);
  };
  main.onpointercancel = () => {
    main.drag = null;
    draw(main);
  };
}

export default function (component) {
  const main = component.parentElement.querySelector("main");
  const before = main.component?.data;
  if (!before) listen(main);
  if (before?.stage !== component.data.stage || before.side !== component.data.side) main.editing = null;
  if (before?.hopping && before.stage === component.data.stage && component.data.dots.length > before.dots.length) beep(main);
  main.component = component;
  draw(main);
}
