export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".dr-picker") ?? parentElement.appendChild(document.createElement("div"));
  holder.className = "dr-picker";
  holder.innerHTML = data.markup;
  holder.onclick = (event) => {
    const picked = event.target.closest("[data-turn]");
    if (picked) setTriggerValue("turn", Number(picked.dataset.turn));
  };
}
