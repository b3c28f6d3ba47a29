// What the teaching pages share: a queue of taps that loses none (see derby/ui/teach/taps.py), and element making.

const RESEND_MS = 3000; // in case the connection dropped as they were sent

// The queue lives in sessionStorage, so that even a reload straight after a tap keeps it.
function tapQueue(main) {
  const { data, setStateValue } = main.component;
  const queue = JSON.parse(sessionStorage.getItem("teach-taps")) ?? { taps: [] };
  const keep = () => sessionStorage.setItem("teach-taps", JSON.stringify(queue));
  const send = () => {
    setStateValue("taps", queue.taps.map((tap) => ({ ...tap, sent: Date.now() })));
    wait();
  };
  const wait = () => {
    clearTimeout(main.resend);
    if (queue.taps.length) main.resend = setTimeout(() => main.isConnected && tapQueue(main).send(), RESEND_MS);
  };
  queue.taps = queue.taps.filter((tap) => tap.stamp === data.stamp && tap.number > (data.heard[tap.sender] ?? 0));
  keep();
  wait();
  main.ariaBusy = queue.taps.length > 0;
  return {
    waiting: queue.taps,
    send,
    add(tap) {
      main.sender ??= Math.random().toString(36).slice(2);
      queue.number = (queue.number ?? 0) + 1;
      queue.taps.push({ ...tap, stamp: data.stamp, sender: main.sender, number: queue.number });
      keep();
      send();
    },
  };
}

function make(tag, attributes = {}, ...children) {
  const drawn = ["svg", "polygon"].includes(tag);
  const element = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.onclick = value;
    else if (value || value === 0) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

// Brings `parent` up to date, keeping the elements that it has: one replaced between press and release is not clicked.
function update(parent, children) {
  children = children.flat().filter(Boolean).map((child) => (child instanceof Node ? child : new Text(child)));
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
  children.forEach((fresh, index) => {
    const old = parent.childNodes[index];
    if (!old) return parent.append(fresh);
    if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
    if (old instanceof Text) return void (old.data !== fresh.data && (old.data = fresh.data));
    for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    old.onclick = fresh.onclick;
    update(old, [...fresh.childNodes]);
  });
}

const button = (label, onclick, attributes = {}) => make("button", { onclick, ...attributes }, label);
