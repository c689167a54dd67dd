/** A gridless map under the page, panned and zoomed, for tests that measure. Tokens are drawn by `drawTokens`. */

const [PIXELS_A_SQUARE, ZOOM, PAN] = [100, 0.5, { x: 20, y: 700 }];

export function drawMap({ distance, units }) {
  const view = Object.assign(document.createElement("canvas"), { id: "board" });
  view.style = "position: fixed; inset: 0; width: 100%; height: 100%; z-index: -1";
  document.body.append(view);
  // A click on bare ground lets go of the selected tokens.
  view.addEventListener("pointerdown", () => {
    canvas.tokens.controlled = [];
  });
  Object.assign(canvas, {
    app: { view },
    scene: Object.assign(game.scenes.contents[0], { grid: { distance, units, size: PIXELS_A_SQUARE } }),
    grid: { measurePath: ([a, b]) => ({ distance: (Math.hypot(a.x - b.x, a.y - b.y) / PIXELS_A_SQUARE) * distance }) },
    canvasCoordinatesFromClient: ({ x, y }) => ({ x: (x - PAN.x) / ZOOM, y: (y - PAN.y) / ZOOM }),
  });
}
