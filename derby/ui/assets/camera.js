// The browser's camera. It belongs to the tab, not to a page, and runs until the server has no more use for it.

const CAMERA_RETRY_MS = 3000;
// It outlasts a reload, so that the tab can carry on at once.
const SENDER = (sessionStorage.derbySender ??= crypto.randomUUID());

// Encoding happens in a worker: on the page's own thread it waits for idle time, which a busy page never has.
function frameSender() {
  let canvas;
  onmessage = async ({ data: { bitmap, url } }) => {
    if (canvas?.width !== bitmap.width || canvas?.height !== bitmap.height) {
      canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    }
    canvas.getContext("2d", { willReadFrequently: true }).drawImage(bitmap, 0, 0);
    bitmap.close();
    try {
      const body = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.88 });
      postMessage((await fetch(url, { method: "POST", body: await body.arrayBuffer() })).ok);
    } catch {
      postMessage(false);
    }
  };
}

// A browser names its cameras only once it may use them.
async function browserCameras() {
  const cameras = new Map();
  for (const { kind, label, deviceId } of await navigator.mediaDevices.enumerateDevices()) {
    if (kind === "videoinput" && label) cameras.set(cameras.has(label) ? `${label} (${cameras.size + 1})` : label, deviceId);
  }
  return cameras;
}

async function openCamera(name) {
  const open = (which) => navigator.mediaDevices.getUserMedia({ video: { width: 1280, height: 720, ...which } });
  if (!name) return open({ facingMode: "environment" });
  const unnamed = (await browserCameras()).size ? undefined : await open();
  const id = (await browserCameras()).get(name);
  unnamed?.getTracks().forEach((track) => track.stop());
  if (id === undefined) throw new DOMException(name, "NotFoundError");
  return open({ deviceId: { exact: id } });
}

// Tells the start page which cameras there are, and which of them the browser chose when it was left to.
async function nameCameras(tell) {
  const cameras = await browserCameras();
  const used = [...cameras].find(([, id]) => id === window.derbyCameraChosen)?.[0] ?? "";
  if (cameras.size) tell({ all: [...cameras.keys()], used });
}

async function sendCamera(name) {
  if (window.derbyCameraOn) return;
  window.derbyCameraOn = true;
  const url = `${location.origin}/live/frame?sender=${SENDER}&camera=${encodeURIComponent(name)}`;
  const script = URL.createObjectURL(new Blob([`(${frameSender})()`], { type: "text/javascript" }));
  const worker = new Worker(script);
  let stream;
  try {
    stream = await openCamera(name);
    if (!name) window.derbyCameraChosen = stream.getVideoTracks()[0].getSettings().deviceId;
    const video = Object.assign(document.createElement("video"), { srcObject: stream, muted: true, playsInline: true });
    await video.play();
    let wanted = true;
    while (wanted && stream.active) {
      const bitmap = await createImageBitmap(video);
      worker.postMessage({ bitmap, url }, [bitmap]);
      wanted = await new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    }
  } catch (error) {
    await fetch(`${url}&problem=${encodeURIComponent(error.name)}`, { method: "POST" }).catch(() => {});
    await pause(CAMERA_RETRY_MS);
  } finally {
    stream?.getTracks().forEach((track) => track.stop());
    worker.terminate();
    URL.revokeObjectURL(script);
    window.derbyCameraOn = false;
    window.derbyCameraChosen = undefined;
  }
}
