export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".dr-picker") ?? parentElement.appendChild(document.createElement("div"));
  holder.className = "dr-picker";
  holder.innerHTML = data.markup;
  // The list and a replay are one page to the browser, which would keep the list's place.
  if (data.opens && holder.dataset.opened !== data.opens) holder.closest('[data-testid="stMain"]').scrollTo(0, 0);
  holder.dataset.opened = data.opens;
  holder.onclick = (event) => {
    const picked = event.target.closest("[data-turn]");
    if (picked) setTriggerValue("turn", Number(picked.dataset.turn));
  };
}
