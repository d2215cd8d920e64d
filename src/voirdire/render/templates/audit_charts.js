// Plotly takes longer to start than all the rest of the page, so it waits for a chart to be seen.
const charts = JSON.parse(document.getElementById("charts").textContent);
const holders = [...document.querySelectorAll(".chart")];
const COLOURS = ["#d55e00", "#2b8cc4", "#009e73", "#cc79a7", "#e69f00", "#8a6fd1", "#56b4e9", "#8c8c8c", "#a6761d"];

function theme() {
  const style = getComputedStyle(document.documentElement);
  const [ink, faint, line] = ["--ink", "--faint", "--line"].map((name) => style.getPropertyValue(name));
  const axis = { gridcolor: line, linecolor: line, zerolinecolor: faint, automargin: true };
  const clear = "rgba(0,0,0,0)";
  return {
    data: { bar: [{ error_x: { color: ink, thickness: 1 } }] },
    layout: {
      colorway: COLOURS,
      font: { color: ink, family: "system-ui, sans-serif" },
      paper_bgcolor: clear,
      plot_bgcolor: clear,
      margin: { t: 30, r: 30, b: 50, l: 50 },
      legend: { orientation: "h", y: -0.2 },
      hoverlabel: { namelength: -1 },
      shapedefaults: { line: { color: faint, dash: "dot", width: 1 } },
      xaxis: axis,
      yaxis: axis,
      scene: { xaxis: axis, yaxis: axis, zaxis: axis },
      polar: { bgcolor: clear, radialaxis: axis, angularaxis: axis },
    },
  };
}

function draw(holder) {
  if (!window.Plotly) {
    const script = document.createElement("script");
    script.textContent = document.getElementById("plotly").textContent;
    document.head.append(script);
  }
  const view = holder.parentElement.querySelector("select")?.selectedIndex ?? 0;
  const { data, layout } = structuredClone(charts[holders.indexOf(holder)][view]);
  const config = { responsive: true, displaylogo: false, scrollZoom: false, modeBarButtons: [["toImage"]] };
  Plotly.newPlot(holder, data, { height: 450, ...layout, template: theme() }, config);
}

const unseen = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    unseen.unobserve(target);
    draw(target);
  }
});
for (const holder of holders) {
  unseen.observe(holder);
  holder.parentElement.addEventListener("change", () => draw(holder));
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
  holders.filter((holder) => holder.data).forEach(draw),
);

document.querySelector("#by-language select")?.addEventListener("change", ({ target }) => {
  document.querySelectorAll("#by-language .scroll").forEach((table, index) => {
    table.hidden = index !== target.selectedIndex;
  });
});
