// Keeps the screen on. A browser may refuse (hidden, saving power, not yet tapped) or take the lock back at any time.

const AWAKE_RETRY_MS = 5000;
const awake = { lock: undefined, wanted: false, asking: false, refused: false, askedAt: -Infinity };

// Call it often.
function stayAwake(wanted) {
  awake.wanted = wanted;
  const held = awake.lock?.released === false;
  if (held && !wanted) awake.lock.release();
  const due = performance.now() - awake.askedAt > AWAKE_RETRY_MS;
  if (wanted && !held && due && !awake.asking && !document.hidden && navigator.wakeLock) {
    Object.assign(awake, { asking: true, askedAt: performance.now() });
    navigator.wakeLock
      .request("screen")
      .then((lock) => {
        Object.assign(awake, { lock, refused: false });
        if (!awake.wanted) lock.release();
      })
      .catch(() => (awake.refused = true))
      .finally(() => (awake.asking = false));
  }
}

for (const event of ["click", "visibilitychange"]) {
  document.addEventListener(event, () => {
    awake.askedAt = -Infinity;
    stayAwake(awake.wanted);
  });
}
