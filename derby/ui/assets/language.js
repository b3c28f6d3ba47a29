// The language menu of every page. A TV runs this too, so it keeps to JavaScript of 2017.

document.addEventListener("change", ({ target }) => {
  if (!target.classList.contains("dr-language")) return;
  const year = 365 * 24 * 3600;
  document.cookie = `derby-language=${target.value}; path=/; max-age=${year}; samesite=lax`; // as in derby/ui/viewer.py
  location.reload();
});
