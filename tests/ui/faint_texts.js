// The texts in the page's main part that have under 4.5:1 contrast, as WCAG defines it.
() => {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const over = (colour, below, opacity = 1) => {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const paint = canvas.getImageData(0, 0, 1, 1).data;
    const alpha = (opacity * paint[3]) / 255;
    return below.map((value, channel) => paint[channel] * alpha + value * (1 - alpha));
  };
  const luminance = (colour) => {
    const [red, green, blue] = colour.map((value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const contrast = (element) => {
    const styles = [];
    for (let outer = element; outer; outer = outer.parentElement) styles.unshift(getComputedStyle(outer));
    const ground = styles.reduce((below, style) => over(style.backgroundColor, below), [255, 255, 255]);
    const opacity = styles.reduce((product, style) => product * style.opacity, 1);
    const ratio = luminance(over(styles.at(-1).color, ground, opacity)) / luminance(ground);
    return Math.max(ratio, 1 / ratio);
  };
  return [...document.querySelectorAll("[data-testid=stMain] :is(p, em, strong, figcaption)")]
    .filter((element) => element.checkVisibility() && contrast(element) < 4.5)
    .map((element) => element.textContent);
}
