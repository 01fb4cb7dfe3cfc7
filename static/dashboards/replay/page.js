// Makes the framed page look as it did in one of the participant's layouts, whatever fonts this browser has.

/** @typedef {{name: string, x: number, y: number, width: number, height: number}} Area */

/** Give each innermost area its recorded box. @param {Document} page @param {Area[]} areas */
export function pinAreas(page, areas) {
  const boxes = new Map(areas.map((area) => [area.name, area]));
  const parts = [...page.querySelectorAll("[data-aoi]:not(:has([data-aoi]))")]
    .filter((part) => boxes.has(part.dataset.aoi))
    .map((part) => [part, boxes.get(part.dataset.aoi)]);
  page.documentElement.style.overflow = "hidden";
  for (const [part, box] of parts) {
    part.style.cssText = `box-sizing: border-box; width: ${box.width}px; min-height: 0`;
    fitLines(part, box.height);
    part.style.height = `${box.height}px`;
  }
  page.body.style.translate = "";
  const places = parts.map(([part]) => part.getBoundingClientRect());
  parts.forEach(([part, box], i) => part.style.translate = `${box.x - places[i].x}px ${box.y - places[i].y}px`);
}

/** Widen or narrow the letters a little, until the text takes as many lines as it did. */
function fitLines(part, height) {
  const excess = () => part.getBoundingClientRect().height - height;
  const sign = Math.sign(excess());
  for (let step = 1; step <= 30 && sign * excess() > 8; step++) part.style.letterSpacing = `${-sign * step / 200}em`;
}

/** Move the page as if it were scrolled. Real scrolling would stop at this browser's own end of the page. */
export function scrollPage(page, x, y) {
  page.body.style.translate = `${-x}px ${-y}px`;
}
