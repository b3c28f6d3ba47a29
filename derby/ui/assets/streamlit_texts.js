// Streamlit has no translations of its own, so its few texts are replaced where they appear.

const { language, places } = JSON.parse(document.querySelector(".dr-language").dataset.streamlit);
document.documentElement.lang = language;

// An English text has at most one {value}, for which anything may stand.
function reworded(text, pairs) {
  for (const [english, said] of pairs) {
    const [head, tail] = english.split("{value}");
    if (tail === undefined ? text === head : text.startsWith(head) && text.endsWith(tail)) {
      return said.replace("{value}", () => text.slice(head.length, text.length - (tail ?? "").length));
    }
  }
  return text;
}

function reword() {
  for (const [selector, pairs] of Object.entries(places)) {
    for (const element of document.querySelectorAll(selector)) {
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const nodes = ["placeholder", "aria-label"].map((name) => element.getAttributeNode(name)).filter(Boolean);
      while (texts.nextNode()) nodes.push(texts.currentNode);
      for (const node of nodes) {
        const said = reworded(node.nodeValue, pairs);
        if (said !== node.nodeValue) node.nodeValue = said;
      }
    }
  }
}

let due = false;
if (language !== "en") {
  reword();
  new MutationObserver(() => {
    if (!due) requestAnimationFrame(() => ((due = false), reword()));
    due = true;
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}
