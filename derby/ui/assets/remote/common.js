// Shared by the small pages. A TV's browser is old and its page is not secure, so this keeps to JavaScript of 2017.

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const TEXTS = JSON.parse(document.documentElement.dataset.texts);
const part = (id) => document.getElementById(id);

// Status 0 means no answer. A request into a dead link would hang for minutes, so it is given up.
function request(method, url, body, timeout = 4000) {
  return new Promise((resolve) => {
    const sent = new XMLHttpRequest();
    sent.open(method, url);
    sent.timeout = timeout;
    sent.onloadend = () => resolve({ status: sent.status, text: sent.responseText });
    sent.send(body);
  });
}

function write(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}
