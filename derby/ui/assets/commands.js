// The page may be redrawn between the two clicks of a double-click, and the second would press whatever is there then.
if (!window.guardsCommands) {
  window.guardsCommands = true;
  let commanded = false;
  const guard = (click) => {
    if (click.detail <= 1) commanded = !!click.target.closest('[class*="st-key-do-"]');
    else if (commanded) click.stopImmediatePropagation();
  };
  addEventListener("click", guard, { capture: true });
  import("/live/caller.js");
}
