// The live picture: fetch a frame, draw it, and ask Streamlit to redraw the page when there is news for it.

const ASK_AGAIN_MS = 2000; // a redraw that was lost, say while Streamlit reconnected, is asked for again
const ASK_AT_MOST_MS = 250;
const RETRY_MS = 1000;
const NAME_CAMERAS_MS = 2000;
const NEWLINE = 10;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function fetchPicture(after) {
  const response = await fetch(document.hidden ? "/live/news" : `/live/picture?after=${after}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const split = bytes.indexOf(NEWLINE);
  return { news: JSON.parse(new TextDecoder().decode(bytes.subarray(0, split))), jpeg: bytes.subarray(split + 1) };
}

async function watch(figure) {
  const canvas = figure.querySelector("canvas");
  const caption = figure.querySelector("figcaption");
  const pen = canvas.getContext("2d", { alpha: false });
  const corners = cornerTapper(figure);
  const naming = pieceNamer(figure);
  let coming; // the next picture, fetched while this one is drawn
  let drawn = 0;
  let serial;
  let asked = { at: -Infinity };
  const named = { at: -Infinity };

  const say = (text) => caption.textContent !== text && (caption.textContent = text);
  const draw = async (jpeg, seen) => {
    const image = await createImageBitmap(new Blob([jpeg], { type: "image/jpeg" }));
    const { width, height } = image;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.drawImage(image, 0, 0);
    image.close(); // or its megabytes wait for the next collection
    if (seen) drawOverlay(pen, seen);
    canvas.dataset.drawn = ++drawn;
  };

  while (figure.isConnected) {
    try {
      const { news, jpeg } = await (coming ?? fetchPicture(-1));
      coming = fetchPicture(news.serial ?? -1);
      coming.catch(() => {}); // a failure is met on the next round
      const { data, setTriggerValue } = figure.component;
      const since = performance.now() - asked.at;
      if (data.stamp && data.stamp !== news.stamp && since > (asked.from === data.stamp ? ASK_AGAIN_MS : ASK_AT_MOST_MS)) {
        asked = { from: data.stamp, at: performance.now() };
        setTriggerValue("news", asked.at);
      }
      if (news.sender === "" || news.sender === SENDER) sendCamera(news.camera);
      if (!news.racing && performance.now() - named.at > NAME_CAMERAS_MS) {
        named.at = performance.now();
        nameCameras((cameras) => {
          if (named.as !== JSON.stringify(cameras)) figure.component?.setStateValue("cameras", cameras);
          named.as = JSON.stringify(cameras);
        });
      }
      stayAwake(news.racing); // nobody touches the computer during a race
      if (jpeg.length) await draw(jpeg, news.seen);
      else if ((news.serial ?? serial) !== serial) pen.clearRect(0, 0, canvas.width, canvas.height); // its source has gone
      serial = news.serial ?? serial;
      figure.dataset.state = news.state;
      const silenced = news.racing && !data.muted && navigator.userActivation?.hasBeenActive === false;
      const trouble = naming(news, pen, data.texts);
      say(corners(news, pen, data.texts) || trouble || news.caption || (silenced ? data.texts.tapToHear : ""));
    } catch {
      coming = undefined;
      figure.dataset.state = "lost";
      say(figure.component.data.texts.stopped);
      await pause(RETRY_MS);
    }
  }
  stayAwake(false);
}

export default function (component) {
  const figure = component.parentElement.querySelector("figure");
  const watching = figure.component;
  figure.component = component;
  figure.querySelector("canvas").ariaLabel = component.data.texts.table;
  if (!watching) watch(figure).then(() => delete figure.component);
}
